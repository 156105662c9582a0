//! A form as a page offered it, to be sent later with whatever the page put in it.

use crate::console::{Page, Visitor};

pub(super) struct Form {
    action: String,
    hidden: Vec<(String, String)>,
}

impl Form {
    /// The first form that has a button with these words.
    #[track_caller]
    pub(super) fn with_button(page: &Page, words: &str) -> Self {
        let button = format!(">{words}</button>");
        let before = page.says(&button).text.split_once(&button).unwrap().0;
        let form = before.rsplit_once("<form ").unwrap().1;
        let own = form.split("<input ").skip(1);
        // A field can stand elsewhere on the page, and name its form.
        let id = attribute(form, "id");
        let inputs = page.text.split("<input ").skip(1);
        let named = inputs.filter(|input| id.is_some() && attribute(input, "form") == id);
        let hidden = own.chain(named).filter(|input| input.starts_with("type=\"hidden\""));
        let fields =
            hidden.filter_map(|input| attribute(input, "name").zip(attribute(input, "value")));
        Self {
            action: attribute(form, "action").unwrap(),
            hidden: fields.filter(|(name, _)| name != "csrf").collect(),
        }
    }

    pub(super) async fn send(&self, visitor: &mut Visitor, typed: &[(&str, &str)]) -> Page {
        visitor.post(&self.action, &self.filled(typed)).await
    }

    /// For a form that must be accepted. Gives the next page.
    pub(super) async fn act(&self, visitor: &mut Visitor, typed: &[(&str, &str)]) -> Page {
        visitor.act(&self.action, &self.filled(typed)).await
    }

    /// For a form whose page is out of date.
    pub(super) async fn is_stale(&self, visitor: &mut Visitor, typed: &[(&str, &str)]) {
        assert_eq!(self.send(visitor, typed).await.says("This has changed").status, 409);
    }

    fn filled<'a>(&'a self, typed: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
        let hidden = self.hidden.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        hidden.chain(typed.iter().copied()).collect()
    }
}

/// Of the tag that this text begins inside.
fn attribute(text: &str, name: &str) -> Option<String> {
    let tag = format!(" {}", text.split_once('>')?.0);
    let value = tag.split_once(&format!(" {name}=\""))?.1.split_once('"')?.0;
    Some(value.replace("&amp;", "&").replace("&#38;", "&"))
}
