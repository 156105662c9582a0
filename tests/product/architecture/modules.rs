//! Imports run one way between the top modules of every crate.

use std::fs;

use super::{imports::Imports, workspace::CRATES};

#[test]
fn no_crate_has_a_cycle_among_its_top_modules() {
    let cycles = CRATES.iter().filter_map(|(name, it)| {
        let imports = Imports::of(&it.top_file);
        Some(format!("{name}: {}", imports.explain(&imports.cycle()?)))
    });
    let cycles: Vec<_> = cycles.collect();
    assert!(cycles.is_empty(), "move what both sides need below them:\n{}", cycles.join("\n"));
}

/// In a crate where `a` imports `b` and `b` imports `c`, and `c` has this source.
fn cycle_with(c: &str, inside_c: &str) -> Option<String> {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("c")).unwrap();
    let top = "mod a; pub mod b; mod c; pub use self::a::{Apple, inner::Pip as Seed}; struct Own;";
    let files = [
        ("lib.rs", top),
        ("a.rs", "use crate::b::Bean;"),
        ("b.rs", "use super::c;"),
        ("c/mod.rs", &format!("mod inner; {c}")),
        ("c/inner.rs", inside_c),
    ];
    for (name, source) in files {
        fs::write(directory.path().join(name), source).unwrap();
    }
    Imports::of(&directory.path().join("lib.rs")).cycle().map(|cycle| cycle.join(" "))
}

#[test]
fn a_cycle_is_found_however_the_import_is_written() {
    let ways = [
        ("use crate::a::Apple;", ""),
        ("use super::a;", ""),
        ("use crate::{Own, c::{self, inner}, a::{self as other}};", ""),
        ("use crate::Apple;", ""),
        ("use super::Seed;", ""),
        ("use crate::*;", ""),
        ("fn f<'x>(_: &'x str) { g('\"', '\\'', vec![crate::a::pick::<u8>()]) }", ""),
        ("mod inline { use super::super::a; }", ""),
        ("#[cfg(test)] mod tests; use crate::a;", ""),
        ("struct S { #[cfg(test)] one: u8, other: crate::Apple }", ""),
        ("#[cfg(not(test))] use crate::a;", ""),
        ("", "use crate::a;"),
        ("", "use super::super::Apple;"),
    ];
    for (c, inside_c) in ways {
        assert_eq!(cycle_with(c, inside_c).as_deref(), Some("a b c a"), "{c}{inside_c}");
    }
}

#[test]
fn tests_comments_strings_and_namesakes_make_no_cycle() {
    let harmless = [
        ("#[cfg(test)] mod tests { use crate::a; }", ""),
        ("#[cfg(test)] fn f<A, B>() -> crate::Apple { crate::a::pick() }", ""),
        ("/// See [`crate::a`].\n/* crate::a */", ""),
        (r##"const S: [&str; 2] = ["\" crate::a", r#"" crate::a"#];"##, ""),
        ("pub(crate) use crate::Own; use other::a;", ""),
        ("fn a() {}", "use super::a;"),
    ];
    for (c, inside_c) in harmless {
        assert_eq!(cycle_with(c, inside_c), None, "{c}{inside_c}");
    }
}
