//! Puts questions about a harness in `proofs/` to Yosys's `sat`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const HARNESSES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/proofs");
/// No counterexample or witness is sought beyond this many steps from power-on.
const STEPS: u32 = 30;
/// Seconds for one call of the solver.
const PATIENCE: u32 = 600;
/// Any trace will do, and one is found much sooner if the design's clock and the link's tick in every step.
const LOCKSTEP: &str = "-set clk 1 -set link_clk 1";

/// Each assertion becomes an output of the circuit, and no other is left.
const PDR: &str = "delete -output; techmap; dffunmap; aigmap; opt_clean; write_aiger -zinit proof.aig
    exec -- yosys-abc -s -f pdr.abc";

/// A deliberate fault: a cell, some of its text, and what that becomes.
type Fault<'a> = [&'a str; 3];

/// A harness, and parameters for it as `NAME=VALUE NAME=VALUE`. The others keep their defaults.
#[derive(Clone, Copy)]
pub struct Proof(pub &'static str, pub &'static str);

/// What `sat` is asked.
#[derive(Clone, Copy)]
enum Question {
    /// An induction over one step, of the claims and the lemmas.
    Induction,
    /// A proof of the claims by ABC's `pdr`, which finds lemmas of its own.
    Invariant,
    /// A trace from power-on that refutes these arguments of `sat`.
    Trace(&'static str),
}

impl Proof {
    /// The claims hold for ever.
    pub fn holds(self) -> Self {
        self.ask("holds", None, Question::Induction)
    }

    /// The same for a harness without lemmas and assumptions.
    pub fn is_invariant(self) -> Self {
        self.ask("holds", None, Question::Invariant)
    }

    /// The assumptions leave a way to the harness's `reached`.
    pub fn is_not_vacuous(self) -> Self {
        self.ask("reached", None, Question::Trace("-prove reached 0"))
    }

    /// With the fault, a trace breaks a claim. The lemmas are left out, since a sound cell may break one.
    pub fn catches(self, name: &str, fault: Fault) -> Self {
        self.ask(name, Some(fault), Question::Trace("-prove-asserts"))
    }

    fn ask(self, name: &str, fault: Option<Fault>, question: Question) -> Self {
        let folder = self.empty_folder(name);
        let sources = self.write_sources(&folder, fault).join(" ");
        fs::write(folder.join("proof.ys"), self.script(&sources, question)).unwrap();
        fs::write(folder.join("pdr.abc"), "read_aiger proof.aig\npdr\n").unwrap();
        let run = Command::new("yosys").args(["-q", "-l", "log", "proof.ys"]).current_dir(&folder).output();
        let run = run.expect("cannot run yosys; scripts/install-tools --tests installs it");
        let answer = match question {
            Question::Induction => "Induction step proven: SUCCESS!",
            Question::Invariant => "Property proved.",
            Question::Trace(_) => "model found for base case: FAIL!",
        };
        assert!(
            run.status.success() && fs::read_to_string(folder.join("log")).unwrap().contains(answer),
            "Yosys did not say {answer:?}. Its script, log and any trace are in {}\n{}",
            folder.display(),
            String::from_utf8_lossy(&run.stderr)
        );
        self
    }

    fn script(self, sources: &str, question: Question) -> String {
        let parameters: String =
            self.1.split_whitespace().map(|pair| format!(" -chparam {}", pair.replace('=', " "))).collect();
        let clocks = if self.harness().contains("link_clk") { LOCKSTEP } else { "" };
        let sat = |goal: &str| {
            format!("sat {goal} -set-assumes -timeout {PATIENCE} -dump_vcd trace.vcd -show-inputs -show-regs")
        };
        let (lemmas, solve) = match question {
            Question::Induction => ("-DLEMMAS", sat("-tempinduct -maxsteps 1 -prove-asserts")),
            Question::Invariant => ("", PDR.to_owned()),
            Question::Trace(goal) => {
                ("", sat(&format!("-tempinduct-baseonly -maxsteps {STEPS} {goal} {clocks}")))
            }
        };
        format!(
            "read_verilog -defer -sv -formal -DSYNTHESIS {lemmas} {sources}
            hierarchy -check -top proof{parameters}
            proc -norom; memory_collect; memory_map
            techmap -map ticks.v  # before flatten, which drops the initial value of a wire that a lemma names
            flatten
            check -assert  # refuses a lemma that names no wire
            opt_clean; setundef -anyseq  # or opt_expr would choose the unknown values
            opt_expr -fine; wreduce; opt_expr -fine; wreduce; opt -keepdc -fast -fine
            {solve}\n"
        )
    }

    fn harness(self) -> String {
        fs::read_to_string(Path::new(HARNESSES).join(self.0).with_extension("v")).unwrap()
    }

    fn empty_folder(self, name: &str) -> PathBuf {
        let name = format!("{} {} {name}", self.0, self.1).replace(|c: char| !c.is_alphanumeric(), "_");
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("proofs").join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        fs::create_dir_all(&folder).unwrap();
        folder
    }

    /// Writes the cells as Kerf ships them, then the proxies over them. Returns the files for Yosys to read.
    fn write_sources(self, folder: &Path, fault: Option<Fault>) -> Vec<String> {
        let (harness, text) = (format!("{}.v", self.0), self.harness());
        fs::write(folder.join(&harness), &text).unwrap();
        let mut sources = vec![harness];
        for (file, text) in kerf_bridges::CELLS.used_by(&text) {
            fs::write(folder.join(file), text).unwrap();
            sources.push(file.to_owned());
        }
        for part in fs::read_dir(Path::new(HARNESSES).join("parts")).unwrap().map(Result::unwrap) {
            let file = part.file_name().into_string().unwrap();
            fs::copy(part.path(), folder.join(&file)).unwrap();
            if file.ends_with(".v") && file != "ticks.v" && !sources.contains(&file) {
                sources.push(file);
            }
        }
        if let Some([cell, from, to]) = fault {
            let path = folder.join(cell).with_extension("v");
            let text = fs::read_to_string(&path).unwrap();
            assert_eq!(text.matches(from).count(), 1, "{cell} must have `{from}` exactly once");
            fs::write(path, text.replace(from, to)).unwrap();
        }
        sources.sort_unstable();
        sources
    }
}
