//! Says in plain Verilog what Yosys does not read: packages, `return`, assertions, `specify`, user-defined primitives
//! and computed file names.
//!
//! What is not of a form known here is left as it is. Yosys then refuses it, and there is no proof.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::outline::after_assertion;
use crate::token::{Kind, Tokens};
use crate::vendor::amd;

/// A text, and what stands in place of some of its tokens.
struct Rewriter {
    tokens: Tokens,
    changes: FxHashMap<usize, String>,
}

pub(super) fn for_yosys(text: String) -> String {
    let text = text.replace("`default_nettype none", "`default_nettype wire");
    let mut rewriter = Rewriter { tokens: Tokens::new(text), changes: FxHashMap::default() };
    rewriter.hoist_packages();
    for function in rewriter.stretches("function", "endfunction") {
        rewriter.assign_returns(function);
    }
    for primitive in rewriter.stretches("primitive", "endprimitive") {
        rewriter.make_module(primitive);
    }
    for block in rewriter.stretches("specify", "endspecify") {
        rewriter.remove(block);
    }
    rewriter.remove_file_names();
    rewriter.remove_checks();
    rewriter.settle_globals();
    let Rewriter { tokens, changes } = rewriter;
    let (mut text, mut copied) = (String::new(), 0);
    for at in (0..tokens.len()).filter(|at| changes.contains_key(at)) {
        text.extend([&tokens.text[copied..tokens.span(at).start], &changes[&at]]);
        copied = tokens.span(at).end;
    }
    text + &tokens.text[copied..]
}

impl Rewriter {
    /// Each stretch of tokens from a keyword `first` to the next `last`, with both.
    fn stretches(&self, first: &str, last: &str) -> Vec<Range<usize>> {
        let tokens = &self.tokens;
        let starts =
            (0..tokens.len()).filter(|&at| tokens.kind(at) == Kind::Keyword && tokens.get(at) == first);
        starts
            .filter_map(|start| Some(start..(start..tokens.len()).find(|&at| tokens.get(at) == last)? + 1))
            .collect()
    }

    fn remove(&mut self, range: Range<usize>) {
        self.changes.extend(range.map(|at| (at, String::new())));
    }

    /// Assertions, and the tasks that only print or end a simulation, make no logic.
    fn remove_checks(&mut self) {
        const TASKS: [&str; 8] =
            ["$finish", "$stop", "$fatal", "$error", "$warning", "$info", "$display", "$write"];
        let (mut at, end) = (0, self.tokens.len());
        while at < end {
            let is_concurrent = (at + 1..at + 4).any(|next| self.tokens.get(next) == "property");
            if TASKS.contains(&self.tokens.get(at)) {
                self.remove(at..self.tokens.after(";", at..end) - 1);
            } else if let Some(next) = is_concurrent.then(|| after_assertion(&self.tokens, at, end)).flatten()
            {
                self.remove(at..next);
                self.changes.insert(at, ";".to_owned());
                at = next - 1;
            }
            at += 1;
        }
    }

    /// AMD's global set and reset, and its global three-state, are over before a design starts.
    fn settle_globals(&mut self) {
        for module in self.stretches("module", "endmodule") {
            if !amd::reads_globals(module.clone().map(|at| self.tokens.get(at))) {
                continue;
            }
            for at in module {
                if let [amd::GLOBALS, ".", "GSR" | "GTS" | "PRLD" | "GRESTORE"] =
                    [0, 1, 2].map(|next| self.tokens.get(at + next))
                {
                    self.remove(at..at + 3);
                    self.changes.insert(at, "1'b0".to_owned());
                }
            }
        }
    }

    /// A memory whose file has no literal name is not loaded, so the proof holds for any contents. Then nothing needs
    /// the strings from which such names are made.
    fn remove_file_names(&mut self) {
        let (end, mut strings) = (self.tokens.len(), FxHashSet::default());
        for at in 0..end {
            let tokens = &self.tokens;
            let (word, before) = (tokens.get(at), if at == 0 { "" } else { tokens.get(at - 1) });
            let statement = || at..tokens.after(";", at..end) - 1;
            match word {
                "endmodule" => strings.clear(),
                "$readmemh" | "$readmemb"
                    if tokens.kind(at + 2) == Kind::Text && tokens.get(at + 3) == "," => {}
                "$readmemh" | "$readmemb" | "$sformat" | "$swrite" => self.remove(statement()),
                "$sformatf" | "$psprintf" if !self.changes.contains_key(&at) => {
                    self.remove(at..tokens.after_group(at + 1, end));
                    self.changes.insert(at, "\"\"".to_owned());
                }
                "string" if matches!(before, "parameter" | "localparam") => self.remove(at..at + 1),
                "string"
                    if tokens.kind(at) == Kind::Keyword && matches!(tokens.get(at + 2), ";" | "=" | ",") =>
                {
                    let declaration = statement();
                    let names = tokens.split(at + 1..declaration.end).into_iter();
                    strings.extend(names.map(|name| tokens.name(name.start).to_owned()));
                    self.remove(at..declaration.end + 1);
                }
                _ if strings.contains(word) && tokens.get(at + 1) == "=" => self.remove(statement()),
                _ => {}
            }
        }
    }

    /// The name of the function that starts at `start`.
    fn function_name(&self, start: usize) -> usize {
        let mut at = start;
        while !matches!(self.tokens.get(at + 1), "(" | ";" | "") {
            at = self.tokens.after_group(at + 1, self.tokens.len()) - 1;
        }
        at
    }

    /// The constants, types and functions that `range` declares.
    fn declared(&self, range: Range<usize>) -> FxHashSet<String> {
        let (tokens, mut names) = (&self.tokens, Vec::new());
        for at in range.clone() {
            let statement = || at..tokens.after(";", at..range.end);
            match tokens.get(at) {
                "function" => names.push(self.function_name(at)),
                "typedef" => names.push(statement().end - 2),
                "parameter" | "localparam" => {
                    let items = tokens.split(statement()).into_iter();
                    names.extend(items.map(|item| tokens.after("=", item) - 2));
                }
                "enum" => {
                    let open = statement().find(|&at| tokens.get(at) == "{").unwrap_or(at);
                    let members = tokens.split(open + 1..tokens.after_group(open, range.end) - 1);
                    names.extend(members.into_iter().map(|member| member.start));
                }
                _ => {}
            }
        }
        names
            .into_iter()
            .filter(|&at| tokens.kind(at) == Kind::Name)
            .map(|at| tokens.name(at).to_owned())
            .collect()
    }

    /// Puts what packages declare outside them, each name behind that of its package.
    fn hoist_packages(&mut self) {
        let packages = self.stretches("package", "endpackage");
        let contents = |range: &Range<usize>| {
            (self.tokens.name(range.start + 1).to_owned(), self.declared(range.clone()))
        };
        let contents: FxHashMap<_, _> = packages.iter().map(contents).collect();
        if contents.is_empty() {
            return;
        }
        let scopes: FxHashMap<_, _> = packages
            .iter()
            .cloned()
            .chain(self.stretches("module", "endmodule"))
            .map(|scope| (scope.start, scope))
            .collect();
        // The package of each name that is imported outside any scope, and of each that is seen here.
        let (mut shared, mut seen) = (FxHashMap::default(), FxHashMap::default());
        let (mut scope, mut own) = (0..0, FxHashSet::default());
        for at in 0..self.tokens.len() {
            let (word, name) = (self.tokens.get(at), self.tokens.name(at).to_owned());
            if at == scope.end {
                (seen, own) = (shared.clone(), FxHashSet::default());
            }
            if let Some(found) = scopes.get(&at) {
                (scope, own) = (found.clone(), self.declared(found.clone()));
                seen.retain(|name, _| !own.contains(name));
                if word == "package" {
                    seen.extend(own.iter().map(|name| (name.clone(), self.tokens.name(at + 1).to_owned())));
                    let label = if self.tokens.get(scope.end) == ":" { 2 } else { 0 };
                    self.remove(at..at + 3);
                    self.remove(scope.end - 1..scope.end + label);
                }
            } else if word == "import" && contents.contains_key(self.tokens.name(at + 1)) {
                let end = self.tokens.after(";", at..self.tokens.len());
                for item in self.tokens.split(at + 1..end - 1) {
                    let (package, wanted) = (self.tokens.name(item.start), self.tokens.name(item.start + 2));
                    let names =
                        contents.get(package).into_iter().flatten().filter(|name| !own.contains(*name));
                    for name in names.filter(|name| wanted == "*" || wanted == *name) {
                        seen.insert(name.clone(), package.to_owned());
                        if !scope.contains(&at) {
                            shared.insert(name.clone(), package.to_owned());
                        }
                    }
                }
                self.remove(at..end);
            } else if self.changes.contains_key(&at) || !self.tokens.is_local_name(at) {
            } else if self.tokens.get(at + 1) == "::" && contents.contains_key(&name) {
                self.remove(at + 1..at + 3);
                self.changes.insert(at, format!("kerf_{name}__{}", self.tokens.name(at + 2)));
            } else if let Some(package) = seen.get(&name) {
                self.changes.insert(at, format!("kerf_{package}__{name}"));
            }
        }
    }

    /// Makes each `return` an assignment to the function's name, if nothing could run after it.
    fn assign_returns(&mut self, function: Range<usize>) {
        let tokens = &self.tokens;
        let returns: Vec<_> = function.clone().filter(|&at| tokens.get(at) == "return").collect();
        let Some(&first) = returns.first() else { return };
        let is_last_of_its_arm = |&at: &usize| {
            let mut after = tokens.after(";", at..function.end)..function.end;
            let next = after.find(|&at| !matches!(tokens.get(at), "end" | "endcase")).unwrap_or(at);
            matches!(tokens.get(next), "else" | "default" | "endfunction")
                || matches!(tokens.get(next + 1), ":" | ",")
        };
        let statements = (first..function.end).filter(|&at| tokens.get(at) == ";").count();
        let is_looped =
            function.clone().any(|at| matches!(tokens.get(at), "for" | "while" | "repeat" | "foreach"));
        let is_plain_end = returns.len() == 1
            && tokens.get(tokens.after(";", first..function.end)) == "endfunction"
            && matches!(tokens.get(first - 1), ";" | "end" | "endcase");
        if is_plain_end || statements == returns.len() && !is_looped && returns.iter().all(is_last_of_its_arm)
        {
            let at = self.function_name(function.start);
            let name = self.changes.get(&at).cloned().unwrap_or_else(|| tokens.get(at).to_owned());
            self.changes.extend(returns.into_iter().map(|at| (at, format!("{name} ="))));
        }
    }

    /// Makes a module of a primitive that has no state, and gives each of its instances a name.
    fn make_module(&mut self, primitive: Range<usize>) {
        let tokens = &self.tokens;
        let Some(table) = primitive.clone().find(|&at| tokens.get(at) == "table") else { return };
        let list = tokens.split(primitive.start + 3..tokens.after_group(primitive.start + 2, table) - 1);
        let ports: Vec<_> = list.into_iter().map(|port| tokens.get(port.end - 1)).collect();
        let rows: String = (table + 1..primitive.end - 2).map(|at| tokens.get(at)).collect();
        let mut value = "1'b0".to_owned();
        for row in rows.split_terminator(';') {
            let Some((inputs, output)) = row.split_once(':') else { return };
            if inputs.len() + 1 != ports.len() || output.len() != 1 {
                return;
            }
            let test = |(level, port): (char, &&str)| match level {
                '0' => format!(" && !{port} "),
                '1' => format!(" && {port} "),
                'x' | 'X' => " && 1'b0".to_owned(),
                _ => String::new(),
            };
            value += &format!(
                " || 1'b{}{}",
                u8::from(output == "1"),
                String::from_iter(inputs.chars().zip(&ports[1..]).map(test))
            );
        }
        let name = tokens.get(primitive.start + 1);
        let is_unnamed =
            |&at: &usize| tokens.get(at) == name && tokens.get(at + 1) == "(" && !primitive.contains(&at);
        let named = (0..tokens.len()).filter(is_unnamed).map(|at| (at, format!("{name} kerf_primitive{at}")));
        let mut changes: Vec<_> = named.collect();
        changes.push((primitive.start, "module".to_owned()));
        changes.push((table, format!("assign {} = {value};\nendmodule", ports[0])));
        self.remove(table..primitive.end);
        self.changes.extend(changes);
    }
}
