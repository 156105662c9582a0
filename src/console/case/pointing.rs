//! The page on which a reviewer corrects a value by pointing at it.

use askama::Template;
use axum::{Router, extract::Path, routing::get};
use countersign_domain::{dossier::Evidence, habits::Teachable, id::CaseId};
use countersign_ledger::{cases::Review, human::Offer, people::Role};
use serde::Deserialize;

use super::exhibits::{Exhibits, Picture, Rectangle};
use crate::console::{
    Routes,
    forms::{Asked, OnCase},
    reply::Reply,
    visit::{Frame, Visit},
};

pub(super) fn routes() -> Routes {
    Router::new().route("/cases/{id}/point", get(page).post(point))
}

#[derive(Deserialize)]
struct Wanted {
    field: Teachable,
}

#[derive(Template)]
#[template(path = "case/point.html")]
struct PointPage<'a> {
    frame: &'a Frame,
    review: &'a Review,
    state: String,
    field: Teachable,
    pictures: Vec<(Picture<'a>, Vec<Target<'a>>)>,
}

struct Target<'a> {
    offer: &'a Offer,
    frame: Rectangle,
}

impl Target<'_> {
    /// The two readings of one date share its box, so each says which it is.
    fn caption(&self) -> &'static str {
        match (self.offer.choice.has_twin, self.offer.choice.spot.is_month_first) {
            (false, _) => "",
            (true, false) => "Day first",
            (true, true) => "Month first",
        }
    }
}

async fn page(
    visit: Visit,
    Path(id): Path<CaseId>,
    Asked(Wanted { field }): Asked<Wanted>,
) -> Reply {
    visit.human.require(Role::Reviewer)?;
    let review = visit.ledger().review(&id).await?;
    let offers = visit.ledger().offers(&id, field).await?;
    let pictures = Exhibits::of(&review.dossier, None).pictures.into_iter().map(|picture| {
        let targets = offers.iter().filter_map(|offer| target(offer, &picture)).collect();
        (picture, targets)
    });
    let (state, pictures) = (review.state(), pictures.collect());
    visit.show(&PointPage { frame: &visit.frame, review: &review, state, field, pictures })
}

fn target<'a>(offer: &'a Offer, picture: &Picture) -> Option<Target<'a>> {
    let Evidence::Page { document, page, bounds, .. } = &offer.evidence else { return None };
    let mut frame = Rectangle::around(*bounds, picture.height);
    if offer.choice.has_twin {
        frame.x += if offer.choice.spot.is_month_first { frame.width } else { 0.0 };
    }
    ((*document, *page) == (picture.document.index, picture.number))
        .then_some(Target { offer, frame })
}

#[derive(Deserialize)]
struct Pointed {
    field: Teachable,
    key: String,
}

async fn point(OnCase(visit, seen, Pointed { field, key }): OnCase<Pointed>) -> Reply {
    let notice = if visit.human.point_at(&seen, field, &key).await? {
        "The correction is on record, and this supplier’s next invoices will be read that way."
    } else {
        "The correction is on record, and the case was checked again."
    };
    visit.done(&format!("/cases/{}", seen.case_id), notice)
}
