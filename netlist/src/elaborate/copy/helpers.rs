//! The parameters and functions that glue takes along.

use rustc_hash::FxHashMap;

use super::Copying;
use crate::elaborate::builder::Builder;
use crate::elaborate::opened::Opened;
use crate::elaborate::pattern::as_written;
use crate::elaborate::scope::{Constant, ScopeId};
use crate::error::Result;
use crate::netlist::{Fragment, Glue, Helper};
use crate::syntax::ast::Function;
use crate::syntax::shape::Shape;

impl Opened<'_> {
    /// The helper for `name` in `scope`, and whether it is new.
    fn helper(&mut self, builder: &mut Builder, scope: ScopeId, name: String) -> (usize, bool) {
        let next = builder.netlist.helpers.len();
        let id = *self.helpers.entry((scope, name.clone())).or_insert(next);
        if id == next {
            let identifier = builder.identifier(&self.path(scope), &name);
            builder.netlist.helpers.push(Helper { identifier, text: Vec::new() });
        }
        (id, id == next)
    }

    pub(super) fn parameter(
        &mut self,
        builder: &mut Builder,
        scope: ScopeId,
        name: String,
        constant: &Constant,
    ) -> usize {
        let (id, _) = self.helper(builder, scope, name);
        let Constant { value, shape } = constant;
        if let (1.., Ok(pattern)) =
            (shape.unpacked, as_written(value, &Shape { record: None, ..shape.clone() }))
        {
            let (helper, kind) = (&mut builder.netlist.helpers[id], Shape { record: None, ..shape.clone() });
            let text = format!(
                "localparam {} {}{} = {pattern};",
                kind.before_name(),
                helper.identifier,
                kind.after_name()
            );
            helper.text = vec![Fragment::Text(text)];
            return id;
        }
        let implied = Constant::from(value.clone()).shape;
        let is_implied = (&shape.dimensions, shape.signed) == (&implied.dimensions, implied.signed);
        let bounds: String = shape.dimensions.iter().map(|bounds| format!("{bounds} ")).collect();
        let kind = if is_implied {
            String::new()
        } else {
            format!("{}{bounds}", if shape.signed { "signed " } else { "" })
        };
        let helper = &mut builder.netlist.helpers[id];
        helper.text = vec![Fragment::Text(format!("localparam {kind}{} = {value};", helper.identifier))];
        id
    }

    /// A function may read the module's nets, so each caller goes through it again.
    pub(super) fn function(
        &mut self,
        builder: &mut Builder,
        scope: ScopeId,
        function: &Function,
        caller: &mut Glue,
    ) -> Result<usize> {
        let name = &function.result.name;
        let (id, is_new) = self.helper(builder, scope, name.clone());
        if !is_new && builder.netlist.helpers[id].text.is_empty() {
            return Ok(id);
        }
        builder.netlist.helpers[id].text.clear();
        let locals = FxHashMap::from_iter([(name.clone(), builder.netlist.helpers[id].identifier.clone())]);
        let result = self.expansion.evaluator(scope).shape(&function.result).ok();
        let own = Some((builder.netlist.helpers[id].identifier.clone(), result));
        let mut copying = Copying { locals, function: own, ..Copying::new(scope, &function.targets) };
        self.copy(builder, &mut copying, function.tokens.clone(), caller)?;
        builder.netlist.helpers[id].text = copying.text;
        Ok(id)
    }
}
