//! What a module prints, and each mistake that it refuses.

use include_dir::{Dir, include_dir};
use kerf_verilog::{Body, Cells, Expr, Instance, Module, Net, Port};

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/cells");

fn module(build: impl FnOnce(&mut Body)) -> Module {
    let mut module = Module::new("top", "A comment.");
    module.ports = vec![Port::input(1, "clk"), Port::input(16, "a"), Port::output(2, "y")];
    build(&mut module.body);
    module
}

fn outer() -> Instance {
    Instance::cell("outer", "u").same(&["clk"])
}

#[test]
fn a_module_prints_and_knows_its_cells() {
    let cells = Cells::default().with(&FOLDER);
    let module = module(|body| {
        let [p, q] = body.bundle(1, "w", ["p", "q"]);
        body.assign(&p, !Expr::from("a").bit(3).or(&q).and(!!&q));
        body.comment("The user's.");
        body.verbatim("spare mine ();");
        body.add(outer().parameter("WIDTH", 0).port("words", Expr::concat([p, q])).port("seen", "y"));
    });
    let expected = "`timescale 1ns / 1ps

// A comment.
module top (
    input wire clk,
    input wire [15:0] a,
    output wire [1:0] y
);
    wire w_p, w_q;
    assign w_p = !((a[3] || w_q) && !(!w_q));

    // The user's.
    spare mine ();
    outer #(.WIDTH(0)) u (
        .clk(clk),
        .words({w_q, w_p}),
        .seen(y)
    );
endmodule
";
    assert_eq!(module.text(&cells).unwrap(), expected);
    assert_eq!(Vec::from_iter(module.needs(&cells).into_iter().map(|file| file.0)), ["inner.v", "outer.v"]);
}

#[test]
fn mistakes_are_refused() {
    let refused = |cause: &str, build: fn(&mut Body)| {
        let error = module(build).text(&Cells::default().with(&FOLDER)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    };
    refused("is declared twice", |body| drop(body.wire(1, "\\a ")));
    refused("y is declared twice", |body| body.add(Instance::new("theirs", "y")));
    refused("no net b is declared", |body| body.add(Instance::new("theirs", "u").port("p", "b")));
    refused("a has 16 bits, not 2", |body| body.assign("y", "a"));
    refused("a has 16 bits, not 2", |body| body.assign("y", &Net::new(2, "a")));
    refused("clk has 1 bits, not 2", |body| body.assign("y", Expr::from("2'd1").op("&", "clk")));
    refused("no such bits as a[16:15]", |body| body.assign("y", Expr::from("a").slice(15, 2)));
    refused("no such bits as clk[0]", |body| body.assign(Expr::from("y").bit(0), Expr::from("clk").bit(0)));
    refused("the input clk is driven", |body| body.assign("clk", "1'b0"));
    refused("y has two drivers", |body| {
        body.assign(Expr::from("y").bit(1), "clk");
        body.add(outer().port("words", "a").port("seen", "y"));
    });
    refused("there is no cell other", |body| body.add(Instance::cell("other", "u")));
    refused("the input words is left out", |body| body.add(outer()));
    refused("clk is connected twice", |body| body.add(outer().same(&["clk"])));
    refused("has no port y", |body| body.add(outer().port("words", "a").same(&["y"])));
    refused("has no parameter DEPTH", |body| body.add(outer().parameter("DEPTH", 1)));
    refused("a has 16 bits, not 24", |body| body.add(outer().parameter("WAYS", 3).port("words", "a")));
    refused("2'd0 cannot be driven", |body| body.add(outer().port("words", "a").port("seen", "2'd0")));
}
