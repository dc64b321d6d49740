//! Runs a program, and asserts on what it did.

use std::process::Command;

/// A program that has ended. A failed assertion prints the command and all its output.
#[must_use = "assert on the exit code"]
pub struct Run {
    command: String,
    code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| {
            panic!("cannot run {command:?}: {error}; `scripts/install-tools --tests` installs the tools")
        });
        Self {
            command: format!("{command:?}"),
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        self.check(self.code == Some(code), &format!("exit code {code}"))
    }

    /// Either stream holds `text`.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        self.says_one_of(&[text])
    }

    #[track_caller]
    pub fn says_one_of(&self, texts: &[&str]) -> &Self {
        let said = |text: &&str| self.stdout.contains(text) || self.stderr.contains(text);
        self.check(texts.iter().any(said), &format!("one of {texts:?} in the output"))
    }

    /// The run ended with `code`, and with an error message that holds every one of `texts`.
    #[track_caller]
    pub fn fails(&self, code: i32, texts: &[&str]) -> &Self {
        self.exits(code).check(!self.stderr.trim().is_empty(), "a message on stderr");
        for text in texts {
            self.check(self.stderr.contains(text), &format!("{text:?} on stderr"));
        }
        self
    }

    /// Like [`Run::fails`], for constraints that contradict each other: they are bad input, and no split meets them.
    #[track_caller]
    pub fn finds_conflict(&self, texts: &[&str]) -> &Self {
        self.fails(if self.code == Some(2) { 2 } else { 3 }, texts)
    }

    #[track_caller]
    fn check(&self, holds: bool, expected: &str) -> &Self {
        let Self { command, code, stdout, stderr } = self;
        assert!(
            holds,
            "expected {expected}\n{command}\nexit: {code:?}\nstdout:\n{stdout}\nstderr:\n{stderr}"
        );
        self
    }
}
