//! Ports such as `.data(x)` or `.pair({a, b})`, whose name outside is not that of a net inside.

use rustc_hash::FxHashMap;

use super::Plain;
use crate::library::{Library, ModuleId};
use crate::syntax::declarator::{declarators, header_lists};
use crate::syntax::outline::Part;
use crate::token::keyword::identifier;

/// `module` with a plain port for each such one, and an `assign` between it and its nets.
pub(super) fn lower(library: &Library, module: ModuleId) -> Option<Plain> {
    let (tokens, outline) = library.written(module);
    let [_, list] = header_lists(tokens, outline.pieces[0].tokens.clone());
    list.clone().any(|at| tokens.get(at) == "." && tokens.get(at + 2) == "(").then_some(())?;
    let pieces = outline.pieces.iter().filter(|piece| piece.part == Part::Port);
    let declared: Vec<_> =
        pieces.clone().flat_map(|it| declarators(tokens, it.tokens.start..it.tokens.end - 1)).collect();
    let spell =
        |range: std::ops::Range<usize>| String::from_iter(range.map(|at| format!("{} ", tokens.get(at))));

    let (mut names, mut inner, mut paths, mut added) =
        (Vec::new(), Vec::new(), FxHashMap::default(), String::new());
    for port in tokens.split(list.clone()) {
        let dot = port.start + usize::from(matches!(tokens.get(port.start), "input" | "output"));
        if tokens.get(dot) != "." {
            (port.len() == 1 || declared.is_empty() && !port.is_empty()).then_some(())?;
            names.push(spell(port));
            continue;
        }
        let (name, value) = (identifier(tokens.name(dot + 1)), dot + 3..port.end - 1);
        if dot == port.start && value.len() == 1 && tokens.name(value.start) == tokens.name(dot + 1) {
            names.push(name);
            continue;
        }
        let is_used = |at| tokens.is_local_name(at) && tokens.name(at) == tokens.name(dot + 1);
        (!outline.tokens.clone().any(is_used) && !value.is_empty()).then_some(())?;
        let nets: Vec<_> = declared
            .iter()
            .filter(|it| tokens.names(value.clone()).any(|name| name == tokens.name(it.name)))
            .collect();
        let mut directions =
            nets.iter().filter_map(|net| net.direction).chain((dot > port.start).then_some(port.start));
        let direction = tokens.get(directions.next()?);
        (direction != "inout" && directions.all(|other| tokens.get(other) == direction)).then_some(())?;
        let kind = match &nets[..] {
            [net] if value.len() == 1 && net.unpacked.is_empty() => {
                let is_kept = |&at: &usize| !matches!(tokens.get(at), "reg" | "var");
                String::from_iter(net.kind.clone().filter(is_kept).map(|at| spell(at..at + 1)))
            }
            _ => format!("[$bits({}) - 1:0] ", spell(value.clone())),
        };
        if dot > port.start {
            names.push(format!("{direction} {kind}{name}"));
        } else {
            added += &format!("{direction} {kind}{name};\n");
            names.push(name.clone());
        }
        let (text, is_input) = (spell(value.clone()), direction == "input");
        added += &if is_input {
            format!("assign {text}= {name};\n")
        } else {
            format!("assign {name} = {text};\n")
        };
        paths.insert(
            tokens.name(dot + 1).to_owned(),
            (value.len() == 1).then(|| identifier(tokens.name(value.start))),
        );
        inner.extend(nets.iter().map(|net| net.name));
    }

    let mut writer = library.writer(module);
    writer.copy(outline.tokens.start..list.start);
    writer.say(&names.join(", "));
    let mut at = list.end;
    for piece in pieces {
        writer.copy(at..piece.tokens.start);
        for port in declarators(tokens, piece.tokens.start..piece.tokens.end - 1) {
            let has_type =
                port.kind.clone().next().is_some_and(|at| !matches!(tokens.get(at), "[" | "signed"));
            let is_declared_again = || {
                let nets = outline.pieces.iter().filter(|piece| piece.part == Part::Declaration);
                let mut nets =
                    nets.flat_map(|piece| declarators(tokens, piece.tokens.start..piece.tokens.end - 1));
                nets.any(|net| tokens.name(net.name) == tokens.name(port.name))
            };
            match inner.contains(&port.name) {
                true if is_declared_again() => continue,
                true => writer.say(if has_type { "\n" } else { "\nwire" }),
                false => writer.copy(piece.tokens.start..piece.tokens.start + 1),
            }
            writer.copy(port.kind.clone());
            writer.copy(port.name..port.tokens.end);
            writer.say(";");
        }
        at = piece.tokens.end;
    }
    writer.copy(at..outline.tokens.end - 1);
    writer.mark(list.start);
    writer.say(&format!("\n{added}endmodule\n"));
    Some(Plain { text: writer.finish()?, paths, ports: Vec::new(), has_no_interfaces: false })
}
