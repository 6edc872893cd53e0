//! From a formula's text to its steps, by recursive descent.

use super::calculator::{Compiled, Operation, Step};
use super::functions::{COMPARISONS, FOLDS, FUNCTIONS, Fold, Function, POWERS, PRODUCTS, SIGNS, SUMS};

/// The limits on a formula's characters, and on its brackets, signs and powers within one another.
const LENGTH: usize = 2000;
const DEPTH: usize = 50;

/// The register that will hold the value of a part of the formula.
#[derive(Clone, Copy)]
struct Operand {
    register: usize,
    differs_by_class: bool,
}

type Parsed = Result<Operand, String>;

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
    names: &'a [&'a str],
    of_class: usize,
    /// Within `class_sum` or its like: what is computed for each class. All else is computed once.
    body: Option<Vec<Operation>>,
    compiled: Compiled,
}

pub(super) fn compile(text: &str, names: &[&str], of_class: usize) -> Result<Compiled, String> {
    if text.chars().count() > LENGTH {
        return Err(format!("a formula has at most {LENGTH} characters"));
    }
    let compiled = Compiled {
        // The spacing of lines is no part of a run's key.
        text: Vec::from_iter(text.split_whitespace()).join(" "),
        registers: vec![0.0; names.len() + of_class],
        steps: Vec::new(),
        result: 0,
        used: vec![false; names.len()],
    };
    let mut parser = Parser { text, rest: text.trim_start(), depth: 0, names, of_class, body: None, compiled };
    let result = parser.comparison()?.register;
    if parser.rest.is_empty() { Ok(Compiled { result, ..parser.compiled }) } else { Err(parser.lacks("an operator")) }
}

impl<'a> Parser<'a> {
    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    fn take(&mut self, sign: &str) -> bool {
        self.rest.starts_with(sign) && !self.advance(sign.len()).is_empty()
    }

    fn take_one_of(&mut self, operators: &[(&str, Function)]) -> Option<Function> {
        operators.iter().find(|(sign, _)| self.take(sign)).map(|&(_, function)| function)
    }

    fn lacks(&self, what: &str) -> String {
        let place = 1 + self.text[..self.text.len() - self.rest.len()].chars().count();
        match self.rest.chars().next() {
            Some(found) => format!("{what} must come at character {place}, where it has `{found}`"),
            None => format!("it ends where {what} must come"),
        }
    }

    fn register(&mut self, value: f64) -> Operand {
        self.compiled.registers.push(value);
        Operand { register: self.compiled.registers.len() - 1, differs_by_class: false }
    }

    fn apply(&mut self, function: Function, operands: &[Operand]) -> Operand {
        let differs_by_class = operands.iter().any(|operand| operand.differs_by_class);
        let arguments = std::array::from_fn(|place| operands.get(place).map_or(0, |operand| operand.register));
        let result = self.register(0.0).register;
        let operation = Operation { function, arguments, result };
        match self.body.as_mut().filter(|_| differs_by_class) {
            Some(body) => body.push(operation),
            None => self.compiled.steps.push(Step::Once(operation)),
        }
        Operand { register: result, differs_by_class }
    }

    fn comparison(&mut self) -> Parsed {
        let left = self.sum()?;
        let Some(function) = self.take_one_of(COMPARISONS) else { return Ok(left) };
        let right = self.sum()?;
        if self.take_one_of(COMPARISONS).is_some() {
            return Err("comparisons cannot be chained; write (a < b) * (b < c)".into());
        }
        Ok(self.apply(function, &[left, right]))
    }

    fn sum(&mut self) -> Parsed {
        self.chain(SUMS, |parser| parser.chain(PRODUCTS, Self::signed))
    }

    /// Operators of one level, from left to right.
    fn chain(&mut self, operators: &[(&str, Function)], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = operand(self)?;
        while let Some(function) = self.take_one_of(operators) {
            let right = operand(self)?;
            left = self.apply(function, &[left, right]);
        }
        Ok(left)
    }

    /// All recursion comes through here.
    fn signed(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > DEPTH {
            return Err(format!("a formula is at most {DEPTH} levels deep"));
        }
        let value = match self.take_one_of(SIGNS) {
            Some(sign) => self.signed().map(|operand| self.apply(sign, &[operand])),
            None => self.power(),
        };
        self.depth -= 1;
        value
    }

    fn power(&mut self) -> Parsed {
        let base = self.atom()?;
        let Some(function) = self.take_one_of(POWERS) else { return Ok(base) };
        self.signed().map(|exponent| self.apply(function, &[base, exponent]))
    }

    fn atom(&mut self) -> Parsed {
        if self.take("(") {
            let inner = self.comparison()?;
            return if self.take(")") { Ok(inner) } else { Err(self.lacks("an operator or `)`")) };
        }
        match self.rest.chars().next() {
            Some('0'..='9' | '.') => self.number(),
            Some(first) if first.is_ascii_alphabetic() => {
                let end = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                let name = self.advance(end.unwrap_or(self.rest.len()));
                if !self.names.contains(&name) && self.take("(") { self.call(name) } else { self.variable(name) }
            }
            _ => Err(self.lacks("a number, a name or `(`")),
        }
    }

    fn number(&mut self) -> Parsed {
        let mut before = ' ';
        let ends = |c: char| {
            let is_exponents_sign = matches!((std::mem::replace(&mut before, c), c), ('e' | 'E', '+' | '-'));
            !(c.is_ascii_alphanumeric() || c == '.' || is_exponents_sign)
        };
        let digits = self.advance(self.rest.find(ends).unwrap_or(self.rest.len()));
        let number = digits.parse().map_err(|_| format!("`{digits}` is no number; a product needs `*`"))?;
        Ok(self.register(number))
    }

    fn variable(&mut self, name: &str) -> Parsed {
        match self.names.iter().position(|&known| known == name) {
            Some(place) if self.body.is_some() && place < self.of_class => {
                Ok(Operand { register: self.names.len() + place, differs_by_class: true })
            }
            Some(place) => {
                self.compiled.used[place] = true;
                Ok(Operand { register: place, differs_by_class: false })
            }
            None => Err(format!("there is no variable `{name}`; valid choices: {}", self.names.join(", "))),
        }
    }

    fn call(&mut self, name: &str) -> Parsed {
        let folds = if self.of_class > 0 { FOLDS } else { &[] };
        if let Some(&(_, fold)) = folds.iter().find(|known| known.0 == name) {
            return self.over_classes(name, fold);
        }
        let Some(&(_, count, function)) = FUNCTIONS.iter().find(|known| known.0 == name) else {
            let names = Vec::from_iter(FUNCTIONS.iter().map(|known| known.0).chain(folds.iter().map(|known| known.0)));
            return Err(format!("there is no function `{name}`; valid choices: {}", names.join(", ")));
        };
        self.arguments(name, count).map(|arguments| self.apply(function, &arguments))
    }

    fn over_classes(&mut self, name: &str, fold: Fold) -> Parsed {
        if self.body.replace(Vec::new()).is_some() {
            return Err(format!("`{name}` cannot be within another function of classes"));
        }
        let each = self.arguments(name, 1)?[0].register;
        let (body, result) = (self.body.take().unwrap_or_default(), self.register(0.0));
        self.compiled.steps.push(Step::OverClasses { fold, body, each, result: result.register });
        Ok(result)
    }

    /// Reads the arguments of a call, and its closing bracket.
    fn arguments(&mut self, name: &str, count: usize) -> Result<Vec<Operand>, String> {
        let mut arguments = vec![self.comparison()?];
        while self.take(",") {
            arguments.push(self.comparison()?);
        }
        match (self.take(")"), arguments.len()) {
            (false, _) => Err(self.lacks("an operator, `,` or `)`")),
            (true, given) if given != count => {
                Err(format!("`{name}` takes {count} argument{}, not {given}", if count == 1 { "" } else { "s" }))
            }
            (true, _) => Ok(arguments),
        }
    }
}
