//! The values that the user gives to the top's parameters, and how any parameter's value is written.

use kerf_constraints::nearest;

use super::expand::{Expansion, parameters};
use super::opened::Port;
use super::scope::{ScopeId, Scopes, Symbol};
use crate::error::{Error, Result};
use crate::library::{Library, ModuleId};
use crate::syntax::Detail;
use crate::syntax::ast::{Type, UserType};
use crate::syntax::expr::expression;
use crate::syntax::value::{Overrides, Value};
use crate::token::keyword::identifier;
use crate::token::{Kind, Tokens};

/// How many typedefs may lie between a parameter and its enum.
const MAX_TYPEDEFS: usize = 64;

/// The values of `settings` for `top`. Each is `NAME=VALUE` or `TOP.NAME=VALUE`, and the last of one name counts.
pub(crate) fn given(library: &Library, top: ModuleId, settings: &[String]) -> Result<Overrides> {
    let mut overrides = Overrides::new();
    if settings.is_empty() {
        return Ok(overrides);
    }
    let (module, place) = (library.name(top), library.location(top));
    let defaults = Expansion::new(library, top, Detail::Interface, &overrides)?;
    let known: Vec<_> = parameters(defaults.syntax).map(|parameter| parameter.name.as_str()).collect();
    for setting in settings {
        let Some((path, text)) = setting.split_once('=') else {
            return Err(Error::new(format!("{setting:?} does not set a parameter"))
                .coded("bad-parameter")
                .help("write NAME=VALUE"));
        };
        let path = path.trim().trim_start_matches(['/', ':']);
        let name =
            path.strip_prefix(module).and_then(|rest| rest.strip_prefix(['.', '/', ':'])).unwrap_or(path);
        if !known.contains(&name) {
            let help = match nearest(name, known.iter().copied()) {
                Some(near) => format!("did you mean {near}?"),
                None if known.is_empty() => {
                    "only the top's own parameters can be set, and it has none".to_owned()
                }
                None => format!("only the top's own parameters can be set: {}", known.join(", ")),
            };
            return Err(Error::at(
                &place,
                format!("module {module} has no parameter {name} that can be set"),
            )
            .coded("bad-parameter")
            .help(help));
        }
        let value = defaults.setting(name, text.trim()).ok_or_else(|| {
            Error::at(&place, format!("{text:?} is no value for the parameter {name}"))
                .coded("bad-parameter")
                .help("write a Verilog constant, such as 12, 8'hff or \"text\"")
        })?;
        overrides.retain(|(earlier, _)| earlier.as_deref() != Some(name));
        overrides.push((Some(name.to_owned()), Some(value)));
    }
    Ok(overrides)
}

impl Expansion<'_> {
    /// What the user's `text` means for the parameter `name`. A shell takes the quotes off a string.
    fn setting(&self, name: &str, text: &str) -> Option<Value> {
        let tokens = Tokens::new(text.to_owned());
        let is_quoted = tokens.len() == 1 && tokens.kind(0) == Kind::Text;
        let is_text = matches!(self.scopes.lookup(Scopes::ROOT, name), Some((_, Symbol::Constant(Ok(default)))) if default.value.text().is_some());
        if is_text && !is_quoted {
            return Some(Value::from_text(text.to_owned()));
        }
        if let Ok(truth) = text.to_ascii_lowercase().parse::<bool>() {
            return Some(Value::integer(truth.into()));
        }
        // Another parameter may not keep its default.
        let is_parameter = |name: &str| parameters(self.syntax).any(|parameter| parameter.name == name);
        let is_constant = tokens.len() > 0 && !tokens.names(0..tokens.len()).any(is_parameter);
        is_constant.then(|| self.evaluator(Scopes::ROOT).given(&expression(&tokens, 0..tokens.len())).ok())?
    }

    /// Refuses what an instance of this module, kept whole, could not be written with.
    pub(super) fn check_whole(&self, ports: &[Port], overrides: &Overrides) -> Result<()> {
        let refuse = |at, what: String| Err(Error::unsupported(&self.locate(at), what));
        if let Some(port) =
            ports.iter().find(|port| port.shape.record.as_ref().is_some_and(|it| !it.is_packed))
        {
            return refuse(
                self.scopes.nets[port.net].at,
                format!("port {}, which is an unpacked struct", port.name),
            );
        }
        for parameter in parameters(self.syntax).filter(|parameter| !parameter.unpacked.is_empty()) {
            let given = overrides.iter().find(|given| given.0.as_ref() == Some(&parameter.name));
            if given.and_then(|given| given.1.as_ref()).is_some_and(|value| !value.is_pattern()) {
                return refuse(
                    parameter.at,
                    format!("the value for {}, which is no pattern", parameter.name),
                );
            }
        }
        Ok(())
    }

    /// `value` as Verilog for the parameter `name`. A strict tool takes only a member's name for an enum.
    pub(super) fn spelled(&self, name: &str, value: &Value) -> String {
        let parameter = parameters(self.syntax).find(|parameter| parameter.name == name);
        let member = parameter.and_then(|parameter| self.member(&parameter.kind, value));
        member.unwrap_or_else(|| value.to_string())
    }

    /// The name by which any module knows the member of the enum `kind` that has `value`.
    fn member<'k>(&'k self, mut kind: &'k Type, value: &Value) -> Option<String> {
        let mut scope: ScopeId = Scopes::ROOT;
        for _ in 0..MAX_TYPEDEFS {
            match kind.user.as_deref()? {
                UserType::Named(name) => {
                    scope = self.scopes.lookup(scope, name)?.0;
                    kind = &self.scopes.scopes[scope].typedefs.get(name.rsplit("::").next()?)?.kind;
                }
                UserType::Enum(members) => {
                    let home = Some(&self.scopes.scopes[scope]).filter(|home| home.source.is_some())?;
                    let has_value = |name: &&String| matches!(home.names.get(*name), Some(Symbol::Constant(Ok(member))) if member.value.number() == value.number());
                    let name = members.iter().map(|member| &member.name).find(has_value)?;
                    return Some(home.prefix.replace('.', "::") + &identifier(name));
                }
                _ => return None,
            }
        }
        None
    }
}
