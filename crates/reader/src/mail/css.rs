//! As much of CSS as decides whether text can be seen.

use std::cell::Cell;

use color::Srgb;
use html5ever::tokenizer::Tag;
use simplecss::{AttributeOperator, PseudoClass, Selector};

/// Red, green, blue and opacity, from 0 to 1.
type Colour = [f32; 4];

/// Lengths are in pixels.
const USUAL_TYPE: f32 = 16.0;
const TINY: f32 = 3.0;
const FAR_OFF: f32 = -500.0;
const LEAST_CONTRAST: f32 = 0.07;
/// Steps that matching may take, since every rule is tried on every element.
const EFFORT: usize = 20_000_000;
const LONGEST_SELECTOR: usize = 512;
/// Rules that set none of these, or of their longer forms, are not kept.
const PROPERTIES: [&str; 15] = [
    "display",
    "visibility",
    "opacity",
    "color",
    "background",
    "font",
    "height",
    "width",
    "max-",
    "overflow",
    "left",
    "top",
    "text-indent",
    "clip",
    "transform",
];

/// What an element passes on to its content.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// Hidden in a way that no descendant can undo.
    removed: bool,
    invisible: bool,
    opacity: f32,
    size: f32,
    colour: Colour,
    /// `None` over a picture or a gradient.
    background: Option<Colour>,
}

pub(super) struct Element<'a> {
    pub tag: &'a Tag,
    pub style: Style,
}

/// Rules from the weakest to the strongest.
pub(super) struct StyleSheet<'a> {
    rules: Vec<(Selector<'a>, &'a str)>,
    effort: Cell<usize>,
}

pub(super) fn attribute<'a>(tag: &'a Tag, name: &str) -> Option<&'a str> {
    tag.attrs
        .iter()
        .find(|attribute| &*attribute.name.local == name)
        .map(|attribute| &*attribute.value)
}

pub(super) fn without_comments(css: &str) -> String {
    let mut stretches = css.split("/*");
    let first = stretches.next();
    let kept: String = first
        .into_iter()
        .chain(stretches.filter_map(|stretch| Some(stretch.split_once("*/")?.1)))
        .collect();
    kept.replace("<!--", "").replace("-->", "")
}

impl<'a> StyleSheet<'a> {
    pub(super) fn parse(css: &'a str) -> Self {
        let mut rules = Vec::new();
        // For each at-rule that is open, whether it applies on a desktop screen.
        let mut conditions = vec![true];
        for block in css.split_inclusive('}') {
            let mut parts = block.trim_end_matches('}').split('{');
            let declarations = parts.next_back().unwrap_or_default();
            let Some(selectors) = parts.next_back().and_then(|prelude| prelude.rsplit(';').next())
            else {
                conditions.truncate((conditions.len() - 1).max(1));
                continue;
            };
            for condition in parts {
                let is_for_others =
                    ["max-", "print", "dark"].iter().any(|word| condition.contains(word));
                conditions.push(
                    conditions.last() == Some(&true)
                        && condition.contains("@media")
                        && !is_for_others,
                );
            }
            let lower = declarations.to_ascii_lowercase();
            if conditions.last() == Some(&true)
                && PROPERTIES.iter().any(|property| lower.contains(property))
            {
                let selectors = selectors
                    .split(',')
                    .map(str::trim)
                    .filter(|selector| selector.len() <= LONGEST_SELECTOR);
                rules.extend(
                    selectors.filter_map(Selector::parse).map(|selector| (selector, declarations)),
                );
            }
        }
        rules.sort_by_key(|(selector, _)| selector.specificity());
        Self { rules, effort: Cell::new(0) }
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.effort.get() > EFFORT
    }

    fn spend(&self, steps: usize) -> bool {
        self.effort.set(self.effort.get() + steps);
        !self.is_exhausted()
    }

    /// The style of a tag that opens within these elements.
    pub(super) fn style(&self, tag: &Tag, ancestors: &[Element]) -> Style {
        let node = Node { tag, ancestors, sheet: self };
        let rules = self.rules.iter().take_while(|_| self.spend(1));
        let matching =
            rules.filter(|(selector, block)| selector.matches(&node) && self.spend(block.len()));
        let inline = attribute(tag, "style").map(without_comments);
        let blocks = matching.map(|(_, block)| *block).chain(inline.as_deref());
        let mut declarations = presentation(tag);
        declarations.extend(blocks.flat_map(|block| block.split(';')).filter_map(|declaration| {
            let (name, value) = declaration.split_once(':')?;
            Some((name.trim().to_ascii_lowercase(), value.trim().to_ascii_lowercase()))
        }));
        declarations.sort_by_key(|(_, value)| value.contains('!'));
        ancestors
            .last()
            .map_or(Style::PAGE, |parent| parent.style)
            .with(&Declarations(declarations))
    }
}

/// The styles that a tag has by its name and its older attributes.
fn presentation(tag: &Tag) -> Vec<(String, String)> {
    let is_unshown =
        attribute(tag, "hidden").is_some() || matches!(&*tag.name, "template" | "title");
    let declarations = [
        ("display", is_unshown.then_some("none")),
        ("color", (&*tag.name == "a" && attribute(tag, "href").is_some()).then_some("blue")),
        ("color", attribute(tag, "color").or(attribute(tag, "text"))),
        ("background", attribute(tag, "bgcolor")),
        ("background", attribute(tag, "background").map(|_| "url()")),
    ];
    declarations
        .into_iter()
        .filter_map(|(name, value)| Some((name.into(), value?.to_ascii_lowercase())))
        .collect()
}

/// Names and values, of which the last for a name wins.
struct Declarations(Vec<(String, String)>);

impl Declarations {
    fn get(&self, names: &[&str]) -> Option<&str> {
        let (_, value) = self.0.iter().rfind(|(name, _)| names.contains(&name.as_str()))?;
        value.split('!').next().map(str::trim)
    }

    fn remove_the_element(&self, em: f32) -> bool {
        let any_at_most = |names: &[&str], most: f32| {
            names
                .iter()
                .filter_map(|name| length(self.get(&[name])?, em))
                .any(|value| value <= most)
        };
        let is_cropped =
            matches!(self.get(&["overflow", "overflow-x", "overflow-y"]), Some("hidden" | "clip"));
        let begins = |name, starts: &[&str]| {
            self.get(&[name])
                .is_some_and(|value| starts.iter().any(|start| value.starts_with(start)))
        };
        self.get(&["display"]) == Some("none")
            || is_cropped && any_at_most(&["height", "max-height", "width", "max-width"], 1.0)
            || any_at_most(&["left", "top", "margin-left", "margin-top", "text-indent"], FAR_OFF)
            || begins("clip", &["rect(0,0,0", "rect(0, 0, 0", "rect(0 0 0", "rect(1px"])
            || begins("clip-path", &["inset(50%", "inset(100%", "circle(0)"])
            || begins("transform", &["scale(0)"])
    }
}

impl Style {
    const PAGE: Self = Self {
        removed: false,
        invisible: false,
        opacity: 1.0,
        size: USUAL_TYPE,
        colour: [0.0, 0.0, 0.0, 1.0],
        background: Some([1.0; 4]),
    };

    fn with(mut self, declared: &Declarations) -> Self {
        self.removed |= declared.remove_the_element(self.size);
        if let Some(visibility) = declared.get(&["visibility"]) {
            self.invisible = matches!(visibility, "hidden" | "collapse")
                || self.invisible && visibility != "visible";
        }
        self.opacity *=
            declared.get(&["opacity"]).and_then(|value| length(value, 1.0)).unwrap_or(1.0);
        if let Some(font) = declared.get(&["font-size", "font"]) {
            let mut sizes =
                font.split([' ', '/']).filter(|word| *word == "0" || word.parse::<f32>().is_err());
            self.size = sizes
                .find_map(|word| length(word, self.size))
                .unwrap_or(if font == "inherit" { self.size } else { USUAL_TYPE });
        }
        self.colour = declared.get(&["color"]).and_then(colour).unwrap_or(self.colour);
        let is_pictured = |name| {
            declared
                .get(&[name])
                .is_some_and(|value| value.contains("url(") || value.contains("gradient("))
        };
        let fill = declared
            .get(&["background", "background-color"])
            .and_then(|value| colour(value).or_else(|| value.split(' ').find_map(colour)));
        self.background = match fill {
            _ if is_pictured("background") || is_pictured("background-image") => None,
            Some([.., 0.0]) | None => self.background,
            Some(fill) => Some(fill).filter(|[.., opacity]| *opacity == 1.0),
        };
        self
    }

    pub(super) fn is_removed(&self) -> bool {
        self.removed
    }

    pub(super) fn hides_text(&self) -> bool {
        let contrast = |behind: Colour| {
            (0..3).map(|part| (self.colour[part] - behind[part]).abs()).fold(0.0, f32::max)
        };
        let strength = self.background.map_or(1.0, contrast) * self.colour[3] * self.opacity;
        self.removed || self.invisible || self.size <= TINY || strength < LEAST_CONTRAST
    }
}

fn length(value: &str, em: f32) -> Option<f32> {
    let number = value.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let unit = match &value[number.len()..] {
        "" | "px" => 1.0,
        "pt" => 4.0 / 3.0,
        "em" => em,
        "%" => em / 100.0,
        _ => USUAL_TYPE,
    };
    Some(number.parse::<f32>().ok()? * unit)
}

/// Older mail leaves out the `#`.
fn colour(value: &str) -> Option<Colour> {
    let value = if value == "windowtext" { "black" } else { value };
    let parsed = color::parse_color(value).or_else(|error| {
        if value.len() == 6 { color::parse_color(&format!("#{value}")) } else { Err(error) }
    });
    Some(parsed.ok()?.to_alpha_color::<Srgb>().components)
}

/// An element as selectors see it.
struct Node<'a> {
    tag: &'a Tag,
    ancestors: &'a [Element<'a>],
    sheet: &'a StyleSheet<'a>,
}

impl simplecss::Element for Node<'_> {
    fn parent_element(&self) -> Option<Self> {
        let (parent, ancestors) = self.ancestors.split_last().filter(|_| self.sheet.spend(1))?;
        Some(Self { tag: parent.tag, ancestors, sheet: self.sheet })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        None
    }

    fn has_local_name(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case(&self.tag.name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        attribute(self.tag, name)
            .is_some_and(|value| self.sheet.spend(value.len() / 16) && operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        matches!(class, PseudoClass::Link)
    }
}
