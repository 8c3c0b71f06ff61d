//! Finds sibling modules that import each other. A module counts with everything inside it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::modules::{Module, Segments};

type Modules = BTreeMap<Segments, Module>;

/// For a module and a sibling that it imports: each file that does so, with the items that it names.
type Imports = BTreeMap<(Segments, Segments), BTreeMap<String, BTreeSet<String>>>;

/// A description of each set of siblings in which every one leads to every other.
pub fn circles(modules: &Modules) -> Vec<String> {
    let imports = imports_among_siblings(modules);
    let reached: BTreeMap<_, _> = modules
        .keys()
        .map(|module| (module, reached_from(module, &imports)))
        .collect();
    let circles: BTreeSet<Vec<&Segments>> = reached
        .iter()
        .map(|(module, siblings)| {
            let leads_back = |sibling: &&Segments| reached[sibling].contains(module);
            siblings.iter().copied().filter(leads_back).collect()
        })
        .collect();
    circles
        .iter()
        .filter(|members| !members.is_empty())
        .map(|members| describe(members, &imports))
        .collect()
}

fn imports_among_siblings(modules: &Modules) -> Imports {
    let mut imports = Imports::new();
    for (user, module) in modules {
        let imported = module.imports.iter().map(|(_, path)| (path, true));
        let inline = module.inline_paths.iter().map(|path| (path, false));
        for (path, may_be_module) in imported.chain(inline) {
            let lookup = Lookup {
                modules,
                user,
                may_be_module,
            };
            if let Some((sibling, item)) = lookup.sibling(user, path) {
                let importer = user[..sibling.len()].to_vec();
                let files = imports.entry((importer, sibling)).or_default();
                files.entry(module.file.clone()).or_default().insert(item);
            }
        }
    }
    imports
}

/// Follows a path that the module `user` names.
struct Lookup<'a> {
    modules: &'a Modules,
    user: &'a [String],
    /// Only in a `use` can a path end at a module. Elsewhere that name is a function's.
    may_be_module: bool,
}

impl Lookup<'_> {
    /// The first module that `path` enters beside the user or an ancestor, and the item in it.
    /// `scope`, where the path starts, is the user or an ancestor.
    fn sibling(&self, scope: &[String], path: &[String]) -> Option<(Segments, String)> {
        let (first, rest) = path.split_first()?;
        match first.as_str() {
            "crate" => return self.sibling(&scope[..1], rest),
            "super" => return self.sibling(&scope[..scope.len() - 1], rest),
            "self" => return self.sibling(scope, rest),
            _ => {}
        }
        let child = [scope, &path[..1]].concat();
        if self.modules.contains_key(&child) && (self.may_be_module || !rest.is_empty()) {
            if self.user.starts_with(&child) {
                return self.sibling(&child, rest);
            }
            let item = rest.first().map_or("self", String::as_str);
            return (scope != self.user).then(|| (child, item.to_owned()));
        }
        self.modules[scope]
            .imports
            .iter()
            // Neither `use anyhow::anyhow` nor `use shlex` leads on to itself.
            .filter(|(name, source)| name == first && (rest.is_empty() || source[0] != *name))
            .filter(|(_, source)| source != path)
            .find_map(|(_, source)| self.sibling(scope, &[source, rest].concat()))
    }
}

fn reached_from<'a>(start: &'a Segments, imports: &'a Imports) -> BTreeSet<&'a Segments> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(module) = pending.pop() {
        for (importer, sibling) in imports.keys() {
            if importer == module && reached.insert(sibling) {
                pending.push(sibling);
            }
        }
    }
    reached
}

fn describe(members: &[&Segments], imports: &Imports) -> String {
    let name = |module: &Segments| module.last().unwrap().clone();
    let names: Vec<_> = members.iter().map(|member| name(member)).collect();
    let parent = members[0].split_last().unwrap().1.join("::");
    let mut text = format!("in {parent}: {}\n", names.join(", "));
    for ((importer, sibling), files) in imports {
        if members.contains(&importer) && members.contains(&sibling) {
            writeln!(text, "  {} -> {}", name(importer), name(sibling)).unwrap();
            for (file, items) in files {
                let items = Vec::from_iter(items.iter().map(String::as_str));
                writeln!(text, "    {file}: {}", items.join(", ")).unwrap();
            }
        }
    }
    text
}
