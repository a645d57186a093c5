//! What Dawn's tool adds to Go templates, whatever data they are given.
