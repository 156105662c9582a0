//! A crate's modules, found by following its `mod` declarations, and so without its tests.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::tokens::{Token, tokenize};

pub(super) struct Module {
    /// Empty for the crate's top file.
    pub(super) path: Vec<String>,
    pub(super) file: PathBuf,
    /// Without the modules inside it.
    pub(super) tokens: Vec<Token>,
}

impl Module {
    /// Its words and marks in order, whatever brackets they stand in.
    pub(super) fn words(&self) -> Vec<&str> {
        fn of(token: &Token) -> Vec<&str> {
            match token {
                Token::Text(text) => vec![text],
                Token::Group(_, inside) => inside.iter().flat_map(of).collect(),
            }
        }
        self.tokens.iter().flat_map(of).collect()
    }
}

pub(super) fn modules_of(top_file: &Path) -> Vec<Module> {
    with_descendants(read(Vec::new(), top_file.to_owned()), top_file.parent().unwrap())
}

fn read(path: Vec<String>, file: PathBuf) -> Module {
    let source = fs::read_to_string(&file).unwrap_or_else(|it| panic!("{}: {it}", file.display()));
    Module { path, file, tokens: tokenize(&source) }
}

fn with_descendants(mut module: Module, directory: &Path) -> Vec<Module> {
    let mut modules = Vec::new();
    while let Some(at) = module.tokens.iter().position(|token| token.text() == "mod") {
        let declaration: Vec<_> = module.tokens.drain(at..at + 3).collect();
        let name = declaration[1].text();
        let path = [module.path.as_slice(), &[name.to_owned()]].concat();
        let directory = directory.join(name);
        let child = match (declaration[2].inside('{'), directory.with_extension("rs")) {
            (Some(inline), _) => {
                Module { path, file: module.file.clone(), tokens: inline.to_vec() }
            }
            (None, file) if file.exists() => read(path, file),
            (None, _) => read(path, directory.join("mod.rs")),
        };
        modules.extend(with_descendants(child, &directory));
    }
    modules.push(module);
    modules
}
