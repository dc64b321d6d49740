//! Holds the quick reader against `sv-parser`.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::Reader;
use crate::syntax::declarator::header_lists;
use crate::syntax::excerpt::{Excerpt, skipped};
use crate::syntax::outline::{Part, Piece, outlines};
use crate::syntax::tree::{self, Tag};
use crate::syntax::{Detail, item};
use crate::token::{Kind, Tokens};

const SAMPLE: &str = include_str!("sample.sv");

/// Checks that what the quick reader makes of each module is what `sv-parser` does. Returns for each how many
/// items it referred, or none if it gave up.
#[track_caller]
fn compare(text: &str, detail: Detail) -> Vec<Option<usize>> {
    let tokens = Tokens::new(text.to_owned());
    // The quick reader alone takes an instance without a name, `#8` for `#(8)`, and `#(A = 1, word_t B = 2)`.
    let is_beyond = |piece: &Piece| {
        let (start, is_name) = (piece.tokens.start, |at| tokens.kind(at) == Kind::Name);
        match piece.part {
            Part::Header => header_lists(&tokens, piece.tokens.clone())[0].clone().any(|at| {
                matches!(tokens.get(at - 1), "," | "(")
                    && tokens.kind(at) != Kind::Number
                    && !matches!(tokens.get(at), "parameter" | "localparam")
                    && tokens.get(at + 1) != "="
            }),
            _ => {
                is_name(start)
                    && (tokens.get(start + 1) == "("
                        || tokens.get(start + 1) == "#" && tokens.get(start + 2) != "(")
            }
        }
    };
    let check = |outline| {
        let skipped = skipped(&tokens, outline, detail);
        let mut reader = Reader::new(&tokens, outline, &skipped);
        reader.node(Tag::Root, Reader::module)?;
        let thorough = tree::parse(&Excerpt::new(&tokens, outline, &skipped).unwrap())
            .unwrap_or_else(|at| panic!("sv-parser stops at `{}` in {text}", tokens.get(at)));
        let [quick, thorough] = [&reader.nodes[0], &thorough].map(|root| {
            let module = item::module(&tokens, root);
            let items = module.items.iter().map(|item| format!("{item:?}"));
            items.chain([format!("{:?}", module.ports)]).collect::<Vec<_>>()
        });
        quick.iter().zip(&thorough).for_each(|(quick, thorough)| assert_eq!(quick, thorough, "in {text}"));
        assert_eq!(quick.len(), thorough.len(), "in {text}");
        Some(reader.referrals)
    };
    outlines(&tokens).iter().filter(|outline| !outline.pieces.iter().any(is_beyond)).map(check).collect()
}

fn on_large_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 28).spawn(test).unwrap().join().unwrap();
}

#[test]
fn plain_verilog_is_read_alike_and_without_sv_parser() {
    on_large_stack(|| {
        for detail in [Detail::Interface, Detail::Structure, Detail::Whole] {
            assert_eq!(compare(SAMPLE, detail), [Some(0); 9]);
        }
    });
}

#[test]
fn only_the_unusual_items_go_to_sv_parser() {
    let text = "
        module a (input tri0 x); wire y = x; endmodule
        module b (x); input tri1 x; if (1) begin wand w; leaf u (w); end initial forever #1 c = ~c; endmodule
        module c; wire x; if (1) named: begin end endmodule";
    on_large_stack(move || assert_eq!(compare(text, Detail::Whole), [Some(1), Some(3), None]));
}

/// Most of these edits break the module, and the rest make Verilog that nobody would think of.
#[test]
fn whatever_it_accepts_after_a_random_edit_is_read_alike() {
    on_large_stack(|| {
        let tokens = Tokens::new(SAMPLE.to_owned());
        let modules = outlines(&tokens);
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut accepted = 0;
        for outline in modules.iter().cycle().take(1800) {
            let mut any_token = || random.random_range(outline.tokens.start + 2..outline.tokens.end - 1);
            let (edited, other) = (tokens.span(any_token()), tokens.get(any_token()));
            let (removed, added) = match random.random_range(0..3) {
                0 => (edited.len(), ""),
                1 => (edited.len(), other),
                _ => (0, other),
            };
            let before = &SAMPLE[tokens.span(outline.tokens.start).start..edited.start];
            let after = &SAMPLE[edited.start + removed..tokens.span(outline.tokens.end - 1).end];
            accepted += compare(&format!("{before} {added} {after}"), Detail::Whole).iter().flatten().count();
        }
        assert!(accepted > 100, "only {accepted} edits left a module whole");
    });
}
