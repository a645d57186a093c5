//! Prints all that the generated Rust knows of each call on standard input, as describe.cc does.
//! It aborts if resolving a call, or reading what it resolved to, allocates.

#[path = "out/intrinsics.rs"]
mod language;

use language::{Attributes, Notation, Resolved, TABLE, Type};
use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::io::{BufRead, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

struct Counting(AtomicUsize);

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(1, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATIONS: Counting = Counting(AtomicUsize::new(0));

fn text(ty: Option<&Type>) -> String {
    ty.map_or("void".into(), |ty| TABLE.type_text(ty, Notation::Definition))
}

fn attributes(all: Attributes) -> String {
    all.iter().map(|(name, value)| format!("@{name}({value})")).collect()
}

fn chosen(it: &Resolved) -> String {
    let mut line = format!("{}\t{}\t", text(it.result()), it.signature(Notation::Definition));
    line += &Vec::from_iter(it.stages()).join(";");
    line += &format!("\t{} {}", it.overload_index(), it.signature(Notation::Display));
    for each in it.parameters() {
        let (ty, is_const) = (text(Some(&each.ty)), u8::from(each.is_const));
        line +=
            &format!(" {}:{ty}:{}:{is_const}{}", each.name, each.rank, attributes(each.attributes));
    }
    for (name, value) in it.bindings() {
        line += &format!(" {name}={}", text(value.as_ref()));
    }
    let flags = [it.is_const(), it.must_use(), it.is_member_function(), it.is_deprecated()];
    line.extend(flags.map(|flag| if flag { " 1" } else { " 0" }));
    line + " " + it.evaluator().unwrap_or("") + &attributes(it.attributes())
}

fn describe(line: &str) -> String {
    let call = match TABLE.parse_call(line) {
        Ok(call) => call,
        Err(error) => {
            return format!("error: {error}\t{:?} {}", error.at, u8::from(error.is_unknown_callee));
        }
    };
    let before = ALLOCATIONS.0.load(Relaxed);
    let outcome = TABLE.resolve(call.callee, &call.explicit, &call.arguments);
    if let Ok(it) = &outcome {
        black_box((it.parameters().count(), it.bindings().count(), it.stages().count()));
    }
    assert_eq!(ALLOCATIONS.0.load(Relaxed), before, "{line} allocates");
    match outcome {
        Ok(it) => chosen(&it),
        Err(refusal) => format!("error: {}\t{refusal}", refusal.summary(Notation::Definition)),
    }
}

fn main() {
    let mut out = std::io::BufWriter::new(std::io::stdout());
    for line in std::io::stdin().lock().lines() {
        writeln!(out, "{}", describe(&line.unwrap()).replace('\n', "|")).unwrap();
    }
}
