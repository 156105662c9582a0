//! As much of CSS as decides whether text can be seen.

use std::cell::Cell;

use color::Srgb;
use simplecss::{AttributeOperator, PseudoClass, Selector};

use super::{
    css::{self, Declaration, Rule},
    tree::{Node, Tree},
};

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

/// Rules from the weakest to the strongest.
pub(super) struct StyleSheet<'a> {
    rules: Vec<(Selector<'a>, &'a [Declaration])>,
    effort: Cell<usize>,
}

impl<'a> StyleSheet<'a> {
    pub(super) fn new(parsed: &'a [Rule]) -> Self {
        let matters = |it: &Declaration| PROPERTIES.iter().any(|name| it.name.contains(name));
        let mut rules = Vec::new();
        for rule in parsed.iter().filter(|rule| rule.declarations.iter().any(matters)) {
            let selectors = rule.selectors.iter().filter(|it| it.len() <= LONGEST_SELECTOR);
            let selectors = selectors.filter_map(|selector| Selector::parse(selector));
            rules.extend(selectors.map(|selector| (selector, &rule.declarations[..])));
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

    pub(super) fn style(&self, tree: &Tree, node: &Node, inherited: Style) -> Style {
        let element = Element { tree, node, sheet: self };
        let rules = self.rules.iter().take_while(|_| self.spend(1));
        let matching = rules.filter(|(it, block)| it.matches(&element) && self.spend(block.len()));
        let implied = presentation(node);
        let inline = node.attribute("style").map(css::declarations).unwrap_or_default();
        let from_rules = matching.flat_map(|(_, block)| *block);
        let mut declarations: Vec<_> = implied.iter().chain(from_rules).chain(&inline).collect();
        declarations.sort_by_key(|declaration| declaration.is_important);
        inherited.with(&Declarations(declarations))
    }
}

/// The styles that an element has by its name and its older attributes.
fn presentation(node: &Node) -> Vec<Declaration> {
    let is_unshown =
        node.attribute("hidden").is_some() || matches!(node.name(), "template" | "title");
    let declarations = [
        ("display", is_unshown.then_some("none")),
        ("color", (node.name() == "a" && node.attribute("href").is_some()).then_some("blue")),
        ("color", node.attribute("color").or(node.attribute("text"))),
        ("background", node.attribute("bgcolor")),
        ("background", node.attribute("background").map(|_| "url()")),
    ];
    let declare = |(name, value): (&str, Option<&str>)| {
        let value = value?.trim().to_ascii_lowercase();
        Some(Declaration { name: name.into(), value, is_important: false })
    };
    declarations.into_iter().filter_map(declare).collect()
}

/// The last for a name wins.
struct Declarations<'a>(Vec<&'a Declaration>);

impl Declarations<'_> {
    fn get(&self, names: &[&str]) -> Option<&str> {
        Some(&self.0.iter().rfind(|it| names.contains(&it.name.as_str()))?.value)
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
    pub(super) const PAGE: Self = Self {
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
#[derive(Clone, Copy)]
struct Element<'a> {
    tree: &'a Tree,
    node: &'a Node,
    sheet: &'a StyleSheet<'a>,
}

impl Element<'_> {
    fn at(&self, id: Option<usize>) -> Option<Self> {
        let node = &self.tree.nodes[id.filter(|_| self.sheet.spend(1))?];
        Some(Self { node, ..*self })
    }
}

impl simplecss::Element for Element<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.at(self.node.parent)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.at(self.node.previous)
    }

    fn has_local_name(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case(self.node.name())
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        let value = self.node.attribute(name);
        value.is_some_and(|value| self.sheet.spend(value.len() / 16) && operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        matches!(class, PseudoClass::Link)
            || matches!(class, PseudoClass::FirstChild) && self.node.previous.is_none()
    }
}
