//! On a sentence of the abstract, the lines of the body behind it.

use anyhow::Result;

use super::markup;
use super::snapshot::{Cursor, Snapshot};
use crate::evidence::{Backing, Objection, Verdict};
use crate::jobs::Pending;
use crate::library::Body;
use crate::text::Span;
use crate::text::markdown::escape;

/// The sentence and the paragraphs of its hover. `link` makes a link of a place in the manuscript.
pub fn behind(
    snapshot: &Snapshot,
    Cursor { file, offset }: &Cursor,
    link: impl Fn(&Span) -> Option<String>,
) -> Result<Option<(Span, Vec<String>)>> {
    let analysis = snapshot.analysis(file)?;
    let Some(manuscript) =
        analysis.as_ref().map(|it| &it.manuscript).filter(|it| it.is_front_matter(&file.path, *offset))
    else {
        return Ok(None);
    };
    let mut sentences = manuscript.abstract_sentences().into_iter();
    let Some((sentence, span)) = sentences.find(|(_, span)| span.touches(&file.path, *offset)) else { return Ok(None) };
    let body = Body::of(manuscript);
    let Backing { spans, verdict, objection, .. } =
        match snapshot.engine.proofreader.backing(&body.text, &sentence, &snapshot.demand) {
            Err(error) if error.is::<Pending>() => return Ok(Some((span, vec!["Still reading the body…".into()]))),
            backing => backing?,
        };
    let heading = match (objection, verdict) {
        (Some(Objection::SaysOtherwise), _) => "**The body seems to say otherwise.**".into(),
        (Some(Objection::OtherFigure(it)), _) => {
            format!("**{}**", escape(&format!("The body has {} where this has {}.", it.given, it.claimed)))
        }
        (Some(Objection::NothingLikeIt), _) => "**The body says nothing like this.**".into(),
        (None, Verdict::Supported) => "**The body backs this sentence.**".into(),
        (None, _) if spans.is_empty() => return Ok(None),
        (None, _) => "The closest lines of the body:".into(),
    };
    let quoted = spans.iter().flat_map(|it| {
        [markup::quotation(&it.text, &sentence)]
            .into_iter()
            .chain(body.places[it.passages.start].as_ref().and_then(&link))
    });
    Ok(Some((span, [heading].into_iter().chain(quoted).collect())))
}
