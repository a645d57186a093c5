//! Go's `text/template` language. It knows nothing of Dawn.
