//! Requests as the rows of a CSV file.

use super::field::{Field, KEYS};
use super::{Case, Target, json, text};
use crate::load::cells::{self, Cells};
use crate::load::lines::Lines;
use crate::model::{Name, Request};
use crate::source::closest;

enum Column {
    Field(Field),
    Property(Name),
    Untitled,
}

pub(super) struct Table {
    cells: Cells,
    titles: Vec<String>,
    columns: Vec<Column>,
}

impl Table {
    /// `None` if `line` is no header.
    pub fn with_header(line: &str, target: Target<'_>) -> Result<Option<Self>, String> {
        let properties = target.properties;
        let found = cells::header(line, |titles| {
            let fields: Vec<_> = titles
                .iter()
                .filter_map(|title| Field::named(title))
                .collect();
            fields.contains(&Field::Action) && fields.contains(&Field::Type)
        });
        let Some((cells, titles)) = found else {
            return Ok(None);
        };
        let mut columns: Vec<Column> = Vec::new();
        let mut seen = foldhash::HashSet::default();
        for title in &titles {
            let column = Column::titled(title, target);
            if let Column::Property(key) = &column
                && !properties.contains(&key.as_str())
                && !title.contains('.')
                && let Some(near) = closest(key, KEYS)
            {
                return Err(format!("unknown column `{title}`; did you mean `{near}`?"));
            }
            let is_new = match &column {
                Column::Field(Field::Comment) | Column::Untitled => true,
                Column::Field(field) => seen.insert(Ok(*field as u8)),
                Column::Property(key) => seen.insert(Err(key.clone())),
            };
            if !is_new {
                return Err(format!("the header has the column `{title}` twice"));
            }
            columns.push(column);
        }
        Ok(Some(Self {
            cells,
            titles,
            columns,
        }))
    }

    /// Reads the row that starts with `line`. A quoted cell may run on over further `lines`.
    ///
    /// `None` for an empty row, a comment, and the header again, as where two files were joined.
    pub fn read_row(
        &mut self,
        line: &mut String,
        lines: &mut Lines<'_>,
    ) -> Result<Option<Case>, String> {
        if line.starts_with("# ") {
            return Ok(None);
        }
        let quotes = |text: &str| text.matches('"').count();
        let mut count = quotes(line);
        while count % 2 == 1 {
            let read = line.len();
            line.push('\n');
            if !lines.append_to(line).unwrap_or(false) {
                return Err("a quote is not closed".into());
            }
            count += line.get(read..).map_or(0, quotes);
        }
        let row = self.cells.split(line.trim_start_matches('\u{feff}'))?;
        if row.clone().all(str::is_empty) || row.clone().eq(&self.titles) {
            return Ok(None);
        }
        let mut case = Case::default();
        for (index, cell) in row.enumerate() {
            match self.columns.get(index).unwrap_or(&Column::Untitled) {
                Column::Field(Field::Props) => set_properties(&mut case.request, cell)?,
                Column::Field(field) => field.set(&mut case, cell)?,
                _ if cell.is_empty() => {}
                Column::Property(key) => case.request.set_prop(key, cell),
                Column::Untitled => {
                    return Err(format!("`{cell}` stands in a column that has no header"));
                }
            }
        }
        Ok(Some(case))
    }
}

/// A cell holds a JSON object, or `KEY=VALUE` words.
fn set_properties(request: &mut Request, cell: &str) -> Result<(), String> {
    if cell.starts_with('{') {
        return json::properties(cell, request);
    }
    for word in text::split(cell)? {
        let pair = word.split_once('=');
        let (key, value) = pair.ok_or_else(|| format!("write `{word}` as KEY=VALUE"))?;
        request.set_prop(key, value);
    }
    Ok(())
}

impl Column {
    fn titled(title: &str, target: Target<'_>) -> Self {
        let properties = target.properties;
        let lower = title.to_lowercase();
        // The prefix reaches a property that has the name of a field, such as ACF2's `type`.
        let prefixed = lower.strip_prefix("props.");
        // Beside one policy, the column `qmgr` is MQ's property of that name.
        let is_property = |field: &Field| {
            *field == Field::Qmgr && !target.is_estate && properties.contains(&"qmgr")
        };
        match Field::named(title).filter(|field| !is_property(field)) {
            Some(field) => Self::Field(field),
            None if title.is_empty() => Self::Untitled,
            None => {
                let key = prefixed.unwrap_or(&lower);
                let folded = cells::folded(key);
                let known = properties
                    .iter()
                    .find(|known| cells::folded(known) == folded);
                Self::Property(known.copied().unwrap_or(key).into())
            }
        }
    }
}
