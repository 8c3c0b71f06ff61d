//! The modules of a crate, and the paths that each names outside its tests.

use std::collections::BTreeMap;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, UseTree};

/// The segments of a path. That of a module starts with `crate`.
pub type Segments = Vec<String>;

#[derive(Default)]
pub struct Module {
    pub file: String,
    /// Each name that a `use` binds, with the path that it stands for.
    pub imports: Vec<(String, Segments)>,
    /// The paths in code, attributes and macro calls. A bare name is left out: it came by a `use`.
    pub inline_paths: Vec<Segments>,
}

/// Follows `mod` declarations from `src/lib.rs`. `read` gives the text of a file that exists.
pub fn read_crate(read: &dyn Fn(&str) -> Option<String>) -> BTreeMap<Segments, Module> {
    let mut reader = Reader {
        read,
        modules: BTreeMap::new(),
        current: vec!["crate".to_owned()],
    };
    reader.read_file(&["src/lib.rs".to_owned()]);
    reader.modules
}

struct Reader<'a> {
    read: &'a dyn Fn(&str) -> Option<String>,
    modules: BTreeMap<Segments, Module>,
    current: Segments,
}

impl Reader<'_> {
    fn module(&mut self) -> &mut Module {
        self.modules.entry(self.current.clone()).or_default()
    }

    fn read_file(&mut self, candidates: &[String]) {
        let (file, text) = candidates
            .iter()
            .find_map(|file| Some((file, (self.read)(file)?)))
            .unwrap_or_else(|| panic!("none of {candidates:?} exists"));
        self.module().file = file.clone();
        self.visit_file(&syn::parse_file(&text).unwrap());
    }

    fn add_imports(&mut self, mut path: Segments, tree: &UseTree) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_imports(path, &step.tree);
            }
            UseTree::Group(group) => {
                for branch in &group.items {
                    self.add_imports(path.clone(), branch);
                }
                return;
            }
            UseTree::Glob(_) => {
                let is_enum = path.last().unwrap().starts_with(char::is_uppercase);
                let file = &self.module().file;
                assert!(
                    is_enum,
                    "{file}: name what `{}::*` imports",
                    path.join("::")
                );
                return self.module().inline_paths.push(path);
            }
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        if last != "self" {
            path.push(last.to_string());
        }
        let name = alias.unwrap_or_else(|| path.last().unwrap().clone());
        self.module().imports.push((name, path));
    }

    fn add_inline_path(&mut self, path: Segments) {
        if path.len() > 1 {
            self.module().inline_paths.push(path);
        }
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        let condition = attribute.parse_args::<syn::Ident>();
        attribute.path().is_ident("cfg") && condition.is_ok_and(|word| word == "test")
    })
}

impl Visit<'_> for Reader<'_> {
    fn visit_item(&mut self, item: &Item) {
        let attributes = match item {
            Item::Const(constant) => &constant.attrs,
            Item::Fn(function) => &function.attrs,
            Item::Impl(block) => &block.attrs,
            Item::Mod(module) => &module.attrs,
            Item::Use(import) => &import.attrs,
            _ => return visit::visit_item(self, item),
        };
        if !is_for_tests(attributes) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, member: &ImplItem) {
        if !matches!(member, ImplItem::Fn(method) if is_for_tests(&method.attrs)) {
            visit::visit_impl_item(self, member);
        }
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        let parent_file = self.module().file.clone();
        self.current.push(module.ident.to_string());
        if module.content.is_some() {
            self.module().file = parent_file;
            visit::visit_item_mod(self, module);
        } else {
            let stem = format!("src/{}", self.current[1..].join("/"));
            self.read_file(&[format!("{stem}.rs"), format!("{stem}/mod.rs")]);
        }
        self.current.pop();
    }

    fn visit_item_use(&mut self, import: &syn::ItemUse) {
        self.add_imports(Vec::new(), &import.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments = path.segments.iter();
        self.add_inline_path(segments.map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// The arguments of macros and attributes have no grammar, so any `a::b` there is a path.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        let (mut path, mut colons) = (Vec::new(), 0);
        for token in tokens.clone() {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if colons != 2 {
                self.add_inline_path(std::mem::take(&mut path));
            }
            colons = 0;
            match token {
                TokenTree::Ident(segment) => path.push(segment.to_string()),
                TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
        self.add_inline_path(path);
    }
}
