//! The rules and declarations of some CSS, as far as they apply on a desktop screen.

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, ParseError, Parser, ParserState,
    QualifiedRuleParser, RuleBodyItemParser, RuleBodyParser, StyleSheetParser, Token,
};

/// A query with one of these is for a phone, for paper or for a dark theme.
const OTHER_MEDIA: [&str; 3] = ["max-", "print", "dark"];

type Parsed<T> = Result<T, ParseError<()>>;

pub(super) struct Rule {
    pub(super) selectors: Vec<String>,
    pub(super) declarations: Vec<Declaration>,
}

/// In lower case, and without comments or escapes.
#[derive(Clone)]
pub(super) struct Declaration {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) is_important: bool,
}

pub(super) fn rules(sheet: &str) -> Vec<Rule> {
    rules_in(&mut Parser::new(sheet))
}

pub(super) fn declarations(block: &str) -> Vec<Declaration> {
    declarations_in(&mut Parser::new(block))
}

fn rules_in(input: &mut Parser) -> Vec<Rule> {
    StyleSheetParser::new(input, &mut Sheet).flatten().flatten().collect()
}

fn declarations_in(input: &mut Parser) -> Vec<Declaration> {
    RuleBodyParser::new(input, &mut Block).flatten().collect()
}

/// The rest of the input, as it would be written plainly.
fn plain(input: &mut Parser) -> String {
    let mut text = String::new();
    loop {
        let start = input.position();
        match input.next_including_whitespace_and_comments().cloned() {
            Err(_) => return text.trim().into(),
            Ok(Token::Comment(_)) => {}
            Ok(Token::Ident(word)) => text.push_str(&word),
            Ok(Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock) => {
                _ = input.parse_nested_block(|_| Parsed::Ok(()));
                text.push_str(input.slice_from(start));
            }
            Ok(_) => text.push_str(input.slice_from(start)),
        }
    }
}

struct Sheet;

impl<'i> QualifiedRuleParser<'i> for Sheet {
    type Prelude = Vec<String>;
    type QualifiedRule = Vec<Rule>;
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<Vec<String>> {
        input.parse_comma_separated(|selector| Ok(plain(selector)))
    }

    fn parse_block(
        &mut self,
        selectors: Vec<String>,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<Vec<Rule>> {
        Ok(vec![Rule { selectors, declarations: declarations_in(input) }])
    }
}

impl<'i> AtRuleParser<'i> for Sheet {
    type Prelude = ();
    type AtRule = Vec<Rule>;
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<()> {
        let query = plain(input).to_ascii_lowercase();
        let applies = name.eq_ignore_ascii_case("media")
            && !OTHER_MEDIA.iter().any(|other| query.contains(other));
        if applies { Ok(()) } else { Err(ParseError::unexpected_token()) }
    }

    fn parse_block(
        &mut self,
        (): (),
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<Vec<Rule>> {
        Ok(rules_in(input))
    }
}

struct Block;

impl<'i> DeclarationParser<'i> for Block {
    type Declaration = Declaration;
    type Error = ();

    fn parse_value(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _: &ParserState,
    ) -> Parsed<Declaration> {
        let whole = plain(input).to_ascii_lowercase();
        let marked = whole.rsplit_once('!').filter(|(_, mark)| mark.trim() == "important");
        let value = marked.map_or(whole.as_str(), |(value, _)| value.trim()).into();
        Ok(Declaration { name: name.to_ascii_lowercase(), value, is_important: marked.is_some() })
    }
}

impl QualifiedRuleParser<'_> for Block {
    type Prelude = ();
    type QualifiedRule = Declaration;
    type Error = ();
}

impl AtRuleParser<'_> for Block {
    type Prelude = ();
    type AtRule = Declaration;
    type Error = ();
}

impl RuleBodyItemParser<'_, Declaration, ()> for Block {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        false
    }
}
