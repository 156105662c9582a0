//! Compiles the programs in `tests/compile_fail` against the libraries that this test was built
//! with, which takes no second build of them.
//!
//! A line that must be refused stands under a comment such as `// E0616: is private`, which gives
//! the error's code and some of its words. Without those lines, the program must compile.

use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;

use super::workspace::{CRATES, ROOT};

const NO_SUCH_CRATE: [&str; 2] = ["E0432", "E0433"];
const NO_SUCH_METHOD: &str = "E0599";

#[test]
fn the_fleet_an_inbox_a_webhook_or_the_api_cannot_name_the_key_a_payment_or_a_write() {
    check("outside_the_ledger", &["fleet", "inboxes", "outbox", "api"], &["ledger"]);
}

#[test]
fn an_agent_cannot_sign_pay_seal_or_claim_without_a_source() {
    check("agents", &["agents"], &["fleet", "ledger"]);
}

/// As part of any of `crates`, a program cannot find those that are `out_of_reach`. It is then
/// given them, to show that the items that it names are real, and are refused even so.
fn check(directory: &str, crates: &[&str], out_of_reach: &[&str]) {
    let seen_by = |name: &'_ str| -> BTreeSet<&str> {
        let (name, it) = CRATES.get_key_value(name).unwrap();
        it.dependencies.iter().chain([name]).map(String::as_str).collect()
    };
    let mut everything: BTreeSet<_> = crates.iter().flat_map(|name| seen_by(name)).collect();
    everything.extend(out_of_reach);

    let directory = Path::new(ROOT).join("tests/compile_fail").join(directory);
    let programs: Vec<_> =
        fs::read_dir(directory).unwrap().map(|it| Program::read(it.unwrap().path())).collect();
    assert!(!programs.is_empty());
    for program in programs {
        program.assert_refused_as_marked(&everything);
        program.assert_the_rest_compiles(&everything);
        for missing in out_of_reach.iter().map(|name| library(name)) {
            if program.source.contains(&missing) {
                crates.iter().for_each(|name| program.assert_cannot_find(&missing, &seen_by(name)));
            }
        }
    }
}

#[derive(Debug)]
struct Error {
    line: usize,
    code: String,
    words: String,
}

struct Program {
    name: String,
    source: String,
    marked: Vec<Error>,
}

impl Program {
    fn read(file: PathBuf) -> Self {
        let (name, source) = (file.display().to_string(), fs::read_to_string(&file).unwrap());
        let marks = source.lines().zip(1..).filter_map(|(text, line)| {
            let (code, words) = text.trim().strip_prefix("// ")?.split_once(": ")?;
            let error = Error { line: line + 1, code: code.into(), words: words.into() };
            code.starts_with("E0").then_some(error)
        });
        let marked: Vec<_> = marks.collect();
        assert!(!marked.is_empty(), "{name} marks no error");
        Self { name, source, marked }
    }

    fn assert_refused_as_marked(&self, crates: &BTreeSet<&str>) {
        let errors = compile(&self.source, crates);
        let fits = |(error, mark): (&Error, &Error)| {
            (error.line, &error.code) == (mark.line, &mark.code)
                && error.words.contains(&mark.words)
        };
        let all_fit =
            errors.len() == self.marked.len() && errors.iter().zip(&self.marked).all(fits);
        assert!(all_fit, "{} expects {:#?} and got {errors:#?}", self.name, self.marked);
    }

    fn assert_the_rest_compiles(&self, crates: &BTreeSet<&str>) {
        let is_marked = |line| self.marked.iter().any(|mark| mark.line == line);
        let lines = self.source.lines().zip(1..);
        let code = lines.filter(|(text, line)| !is_marked(*line) && !text.trim().starts_with("//"));
        let rest: String = code.flat_map(|(text, _)| [text, "\n"]).collect();
        let errors = compile(&rest, crates);
        assert!(errors.is_empty(), "{} without its marked lines: {errors:#?}", self.name);

        // Any misspelt name is "no such method", so the name must also be used where it exists.
        for mark in self.marked.iter().filter(|mark| mark.code == NO_SUCH_METHOD) {
            let method = mark.words.split('`').nth(1).unwrap();
            assert!(rest.contains(&format!("::{method};")), "{} has no real {method}", self.name);
        }
    }

    fn assert_cannot_find(&self, missing: &str, crates: &BTreeSet<&str>) {
        let errors = compile(&self.source, crates);
        let not_found = |error: &Error| {
            NO_SUCH_CRATE.contains(&error.code.as_str())
                && error.words.contains(&format!("unlinked crate `{missing}`"))
        };
        assert!(errors.iter().any(not_found), "{} with {crates:?}: {errors:#?}", self.name);
    }
}

/// The errors, from the top of the source down.
fn compile(source: &str, crates: &BTreeSet<&str>) -> Vec<Error> {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("program.rs");
    fs::write(&file, source).unwrap();
    let built = env::current_exe().unwrap().parent().unwrap().to_owned();

    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "--crate-type=lib", "--emit=metadata", "--error-format=json"]);
    rustc.arg("--out-dir").arg(scratch.path()).arg(file);
    rustc.arg(format!("-Ldependency={}", built.display()));
    for library in crates.iter().map(|name| library(name)) {
        rustc.arg(format!("--extern={library}={}", newest_rlib(&built, &library).display()));
    }
    let output = rustc.output().expect("rustc is installed");

    let printed = String::from_utf8(output.stderr).unwrap();
    let diagnostics = printed.lines().map(|line| serde_json::from_str(line).expect(&printed));
    let mut errors: Vec<_> = diagnostics.filter_map(|it| error_in(&it)).collect();
    assert_eq!(output.status.success(), errors.is_empty(), "{printed}");
    errors.sort_by_key(|error| error.line);
    errors
}

/// `None` for a warning, and for the closing count of errors, which points at nothing.
fn error_in(diagnostic: &Value) -> Option<Error> {
    let spans = diagnostic["spans"].as_array().filter(|_| diagnostic["level"] == "error")?;
    let primary = spans.iter().find(|span| span["is_primary"] == true)?;
    let words = [&diagnostic["message"]].into_iter().chain(spans.iter().map(|span| &span["label"]));
    Some(Error {
        line: primary["line_start"].as_u64()?.try_into().ok()?,
        code: diagnostic["code"]["code"].as_str().unwrap_or_default().into(),
        words: words.filter_map(Value::as_str).collect::<Vec<_>>().join("; "),
    })
}

fn library(name: &str) -> String {
    format!("countersign_{}", name.replace('-', "_"))
}

/// Cargo leaves earlier builds of a library beside the latest.
fn newest_rlib(directory: &Path, library: &str) -> PathBuf {
    let prefix = format!("lib{library}-");
    let builds = fs::read_dir(directory).unwrap().map(Result::unwrap).filter(|file| {
        file.file_name().to_str().is_some_and(|it| it.starts_with(&prefix) && it.ends_with(".rlib"))
    });
    let newest = builds.max_by_key(|file| file.metadata().unwrap().modified().unwrap());
    newest.unwrap_or_else(|| panic!("{library} is not built in {}", directory.display())).path()
}
