//! Quick fixes, which are the edits of `basl fix`.

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Diagnostic, Range, TextEdit,
    Uri, WorkspaceEdit,
};
use serde::{Deserialize, Serialize};

use super::Fallible;
use super::analysis::Analysis;
use super::findings::Finding;
use super::places::Places;
use super::workspace::Workspace;
use crate::base::diagnostic::{self, Code};
use crate::base::source::{Edit, Span};
use crate::domain::{Block, Origin};
use crate::driver::Unit;
use crate::driver::commands::derive::is_derivable;

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Fix {
    Rule {
        advice: String,
        edits: Vec<TextEdit>,
    },
    /// Finding a replacement can take many seconds, so that waits until it is asked for.
    Block(Range),
}

/// What the editor gives back when the fix of a block is chosen.
#[derive(Serialize, Deserialize)]
struct Ticket {
    uri: Uri,
    version: i32,
    block: Range,
}

impl Fix {
    pub fn of(
        found: &diagnostic::Diagnostic,
        repairs: &[Edit],
        blocks: &[Span],
        places: &Places,
    ) -> Option<Self> {
        let place = found.span()?;
        match found.code {
            Code::UnsoundRule => {
                let own = repairs.iter().filter(|edit| place.contains(edit.span));
                let edits = Vec::from_iter(own.map(|edit| places.edit(edit)));
                // The advice for another instance of the rule is not what these edits do.
                let is_mended = !edits.is_empty() && found.labels.len() == 1;
                Some(Self::Rule { advice: found.help.clone().filter(|_| is_mended)?, edits })
            }
            Code::UnsoundBlock | Code::BlockFails | Code::NotBest => {
                let has_label =
                    |block: &&Span| found.labels.iter().any(|label| block.contains(label.span));
                blocks.iter().find(has_label).map(|&block| Self::Block(places.range(block)))
            }
            _ => None,
        }
    }
}

pub(super) fn mendable_blocks(unit: &Unit) -> impl Iterator<Item = &Block> {
    let is_own =
        |block: &Block| matches!(block.origin, Origin::Written(header) if header.file == unit.file);
    unit.domains.blocks.iter().filter(move |block| is_own(block) && is_derivable(block))
}

/// Editors differ in where on its line they ask for a fix.
fn nearby<'w>(
    workspace: &'w Workspace,
    asked: &CodeActionParams,
) -> impl Iterator<Item = &'w Finding> {
    let Range { start, end } = asked.range;
    let document = workspace.documents.get(&asked.text_document.uri);
    document.into_iter().flat_map(|document| &document.findings).filter(move |finding| {
        finding.diagnostic.range.start.line <= end.line
            && start.line <= finding.diagnostic.range.end.line
    })
}

pub(super) fn needs_prover(workspace: &Workspace, asked: &CodeActionParams) -> bool {
    !workspace.resolves_fixes
        && nearby(workspace, asked).any(|finding| matches!(finding.fix, Some(Fix::Block(_))))
}

fn action(title: String, diagnostics: Vec<Diagnostic>) -> CodeAction {
    CodeAction {
        title,
        kind: Some(CodeActionKind::QuickFix),
        diagnostics: Some(diagnostics),
        ..CodeAction::default()
    }
}

fn edit_of(uri: &Uri, edits: Vec<TextEdit>) -> Option<WorkspaceEdit> {
    Some(WorkspaceEdit { changes: Some([(uri.clone(), edits)].into()), ..WorkspaceEdit::default() })
}

pub(super) fn actions(
    workspace: &Workspace,
    asked: CodeActionParams,
) -> Fallible<Option<Vec<CodeActionResponse>>> {
    let uri = &asked.text_document.uri;
    let Some(document) = workspace.documents.get(uri) else { return Ok(None) };
    let mut actions = Vec::new();
    for Finding { diagnostic, fix } in nearby(workspace, &asked) {
        let fixed = vec![diagnostic.clone()];
        match fix.clone() {
            Some(Fix::Rule { advice, edits }) => {
                let action = action(format!("Fix the rule: {advice}"), fixed);
                actions.push(CodeAction {
                    edit: edit_of(uri, edits),
                    is_preferred: Some(true),
                    ..action
                });
            }
            Some(Fix::Block(block)) => {
                let ticket = Ticket { uri: uri.clone(), version: document.version, block };
                let action =
                    action("Fix the block: replace it with one that is proved".to_owned(), fixed);
                let action = CodeAction { data: Some(serde_json::to_value(ticket)?), ..action };
                actions.extend(if workspace.resolves_fixes {
                    Some(action)
                } else {
                    resolve(workspace, action).ok()
                });
            }
            None => {}
        }
    }
    let rules = document.findings.iter().filter_map(|finding| match &finding.fix {
        Some(Fix::Rule { edits, .. }) => Some((finding.diagnostic.clone(), edits.clone())),
        _ => None,
    });
    let (fixed, edits): (Vec<_>, Vec<_>) = rules.unzip();
    if fixed.len() > 1 && actions.iter().any(|action| action.is_preferred.is_some()) {
        let action = action(format!("Fix all {} refuted rules", fixed.len()), fixed);
        actions.push(CodeAction { edit: edit_of(uri, edits.concat()), ..action });
    }
    Ok(Some(actions.into_iter().map(CodeActionResponse::CodeAction).collect()))
}

pub(super) fn resolve(workspace: &Workspace, action: CodeAction) -> Fallible<CodeAction> {
    let Some(ticket) = action.data.clone().filter(|_| action.edit.is_none()) else {
        return Ok(action);
    };
    let Ticket { uri, version, block } = serde_json::from_value(ticket)?;
    if workspace.documents.get(&uri).is_none_or(|document| document.version != version) {
        return Err("the file has changed; ask for the fix again".into());
    }
    let mut analysis = Analysis::of(workspace, &uri)?;
    let start = analysis.cursor(block.start);
    let unit =
        analysis.compiler.load_files(&[analysis.file]).ok_or("mend the file's errors first")?;
    let refuted = mendable_blocks(&unit).find_map(|block| match block.origin {
        Origin::Written(header) if block.span?.start() == start => {
            Some((block.name.clone(), header))
        }
        _ => None,
    });
    let Some((edits, _)) =
        analysis.compiler.mend_blocks(unit.file, refuted.as_slice(), &|_, _| {}).pop()
    else {
        return Err("no replacement was proved; correct the block yourself, or delete it".into());
    };
    let places = analysis.places();
    Ok(CodeAction {
        edit: edit_of(&uri, edits.iter().map(|edit| places.edit(edit)).collect()),
        ..action
    })
}
