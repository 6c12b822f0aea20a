//! The `tools` interface.

use serde::Serialize;
use serde_json::value::RawValue;

use super::Host;
use crate::guest::imports::tools;
use crate::guest::{Effect, Event, Handle};
use crate::{Cell, CellResult, DRAFT_TOOL, Limits, Options, Reply, Tool, Tools};

impl Host {
    fn offered(&self) -> Option<&dyn Tools> {
        self.cell.as_ref()?.tools.as_deref()
    }

    fn tools(&self) -> &[Tool] {
        self.offered().map_or(&[], |tools| tools.list())
    }

    /// Ends the call that the next handle will stand for.
    fn next_reply(&self) -> Reply {
        let (inbox, handle) = (self.inbox.clone(), self.handles.peek());
        Reply::new(move |answer| {
            inbox.post(Event::ToolResult((handle, answer.map(|json| Box::<str>::from(json).into()))))
        })
    }
}

impl tools::Host for Host {
    fn names(&mut self) -> Vec<String> {
        self.tools().iter().map(|tool| tool.name.clone()).collect()
    }

    fn describe(&mut self) -> Vec<tools::Tool> {
        let describe = |tool: &Tool| tools::Tool {
            name: tool.name.clone(),
            description: tool.description.clone(),
            parameters: tool.parameters.as_ref().map(ToString::to_string),
            returns: tool.returns.as_ref().map(ToString::to_string),
        };
        self.tools().iter().map(describe).collect()
    }

    fn call(&mut self, name: String, arguments: String) -> Handle {
        let reply = self.next_reply();
        let tools = self.offered();
        match (
            tools.filter(|tools| tools.list().iter().any(|tool| tool.name == name)),
            RawValue::from_string(arguments),
        ) {
            (None, _) => reply.send(Err(format!("there is no tool named {name:?}"))),
            (_, Err(error)) => reply.send(Err(format!("the argument is not JSON: {error}"))),
            (Some(tools), Ok(arguments)) => {
                tools.call(&name, &arguments, reply);
                self.effects.note(Effect::ToolCall(name));
            }
        }
        self.handles.add_call(None)
    }

    fn accepts_drafts(&mut self) -> bool {
        self.offered().is_some_and(|tools| tools.accepts_drafts())
    }

    fn submit_draft(&mut self, draft: String) -> Handle {
        let reply = self.next_reply();
        let tools = self.offered().filter(|tools| tools.accepts_drafts());
        match tools.zip(RawValue::from_string(draft).ok()) {
            Some((tools, draft)) => tools.call(DRAFT_TOOL, &draft, reply),
            None => reply.send(Err("this host takes no drafts of global bindings".to_owned())),
        }
        self.handles.add_call(None)
    }

    fn run_code(&mut self, source: String) -> Handle {
        let reply = self.next_reply();
        let Some(outer) = self.cell.as_ref().filter(|options| options.limits.nesting > 0) else {
            reply.send(Err("code.run is nested too deeply: see maxNestedRunCodeDepth".to_owned()));
            return self.handles.add_call(None);
        };
        let limits = Limits { nesting: outer.limits.nesting - 1, ..outer.limits };
        let options = Options { limits, printer: None, presentation: None, exit: None, ..outer.clone() };
        let nested = self.cellar.scratch_session();
        nested
            .run(Cell { options, ..Cell::new(source) })
            .then(|result| reply.send(result.map_err(|e| e.to_string()).and_then(answer)));
        self.effects.note(Effect::ToolCall("code.run".to_owned()));
        self.handles.add_call(Some(nested))
    }
}

fn answer(CellResult { value, text, logs, error, .. }: CellResult) -> Result<Box<RawValue>, String> {
    #[derive(Serialize)]
    struct Answer {
        logs: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        result: Option<Box<RawValue>>,
    }
    if let Some(error) = error {
        return Err([error.message].into_iter().chain(logs).collect::<Vec<_>>().join("\n"));
    }
    let result = value.or_else(|| serde_json::value::to_raw_value(&text.filter(|text| text != "undefined")?).ok());
    serde_json::value::to_raw_value(&Answer { logs, result }).map_err(|error| error.to_string())
}
