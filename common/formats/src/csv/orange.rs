//! Orange's header of three rows: the columns' names, their types and their roles.

use crate::table::{Declaration, Header, Row};

/// Orange's own word for a missing value. The usual ones count too.
pub(super) const MISSING: &str = "~";

/// The roles that are spelled out, and so are unlikely to be data.
const ROLE_WORDS: [&str; 3] = ["class", "meta", "ignore"];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Class,
    Weight,
    Aside(&'static str),
    Predictor,
}

fn keyword(cell: &str) -> Option<Declaration> {
    match cell {
        "c" | "continuous" | "n" | "numeric" => Some(Declaration::Numeric),
        "d" | "discrete" | "categorical" => Some(Declaration::Nominal(None)),
        "s" | "string" | "text" => Some(Declaration::Aside("holds free text")),
        "t" | "time" => Some(Declaration::Dates),
        _ => None,
    }
}

/// A type is a keyword, or nothing, or the values of a nominal column with spaces between them.
fn declaration(cell: &str) -> Option<Declaration> {
    let listed = || cell.contains(' ').then_some(Declaration::Nominal(None));
    if cell.is_empty() { Some(Declaration::None) } else { keyword(cell).or_else(listed) }
}

/// A cell of roles has flags and `key=value` pairs, with spaces between them.
fn role(cell: &str) -> Option<Role> {
    cell.replace("\\ ", "_").split_whitespace().try_fold(Role::Predictor, |role, flag| match flag {
        "c" | "class" => Some(Role::Class),
        "m" | "meta" | "i" | "ignore" => Some(Role::Aside("is marked as no predictor")),
        "w" | "weight" => Some(Role::Weight),
        _ => flag.contains('=').then_some(role),
    })
}

fn names_role(cells: &[String]) -> bool {
    cells.iter().any(|cell| ROLE_WORDS.iter().any(|word| cell.starts_with(word)))
}

/// The two rows below the names.
pub(super) struct Orange {
    types: Vec<Declaration>,
    roles: Vec<Role>,
    pub last_line: u64,
}

impl Orange {
    /// `rows` start with the names. A blank line is not among them: it may stand for the types or the roles, or be a stray.
    pub fn find(rows: &[Row]) -> Option<Self> {
        let at = |line: u64| rows.iter().find(|row| row.line == line).map_or(&[][..], |row| &row.cells);
        let names = rows.first()?.line;
        let past_strays = || match rows {
            [_, types, roles, ..] if names_role(&roles.cells) => Self::of(&types.cells, &roles.cells, &[], roles.line),
            _ => None,
        };
        past_strays().or_else(|| Self::of(at(names + 1), at(names + 2), at(names + 3), names + 2))
    }

    fn of(types: &[String], roles: &[String], data: &[String], last_line: u64) -> Option<Self> {
        // Data, too, can have cells such as `c`, `d` and `m`, though hardly in this pattern.
        let is_typed = types.iter().any(|cell| keyword(cell).is_some());
        let has_no_flag = roles.len() < types.len() || roles.iter().any(|cell| cell.is_empty() || cell.contains('='));
        let repeats_types = types.iter().zip(data).all(|(own, datum)| own.is_empty() || keyword(datum).is_some());
        (names_role(roles) || is_typed && has_no_flag && !repeats_types).then_some(())?;
        Some(Self {
            types: types.iter().map(|cell| declaration(cell)).collect::<Option<_>>()?,
            roles: roles.iter().map(|cell| role(cell)).collect::<Option<_>>()?,
            last_line,
        })
    }

    pub fn apply(self, header: &mut Header) {
        header.columns.iter_mut().zip(self.types).for_each(|(column, declared)| column.declaration = declared);
        for (index, (column, role)) in header.columns.iter_mut().zip(self.roles).enumerate() {
            match role {
                Role::Class => header.targets.push(index),
                Role::Weight => {
                    column.declaration = Declaration::Unused("holds the weights of the rows");
                    header.weight = Some(column.name.clone());
                }
                Role::Aside(why) => column.declaration = Declaration::Unused(why),
                Role::Predictor => {}
            }
        }
    }
}
