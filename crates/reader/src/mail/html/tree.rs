//! The tree that a browser would make of some HTML. html5ever builds it, and this keeps it.

use std::{
    borrow::Cow,
    cell::{Cell, Ref, RefCell},
};

use html5ever::{
    Attribute, ParseOpts, QualName, local_name, ns,
    tendril::{StrTendril, TendrilSink},
    tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink},
};

use crate::limits;

pub(super) const ROOT: usize = 0;
/// The limits are checked after each so many bytes, since deep nesting slows the builder down.
const CHUNK: usize = 2 << 10;

pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    /// Why the rest was not parsed.
    pub(super) fault: Option<String>,
}

pub(super) struct Node {
    pub(super) content: Content,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
    /// The element before it.
    pub(super) previous: Option<usize>,
    name: QualName,
    attributes: Vec<Attribute>,
    depth: usize,
}

pub(super) enum Content {
    Element,
    Text(StrTendril),
    Comment(StrTendril),
}

impl Node {
    /// Empty unless it is an element.
    pub(super) fn name(&self) -> &str {
        &self.name.local
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|it| &*it.name.local == name).map(|it| &*it.value)
    }
}

impl Tree {
    pub(super) fn parse(html: &str) -> Self {
        // Mail programs take this for an empty title, where a browser would find no end to it.
        let html = html.replace("<title/>", "").replace("<title />", "");
        let (builder, mut options) = (Builder::default(), ParseOpts::default());
        builder.add(Content::Element);
        options.tree_builder.scripting_enabled = false;
        let (mut parser, mut rest) = (html5ever::parse_document(builder, options), html.as_str());
        while !rest.is_empty() && parser.tokenizer.sink.sink.fault().is_none() {
            let chunk;
            (chunk, rest) = rest.split_at(rest.floor_char_boundary(CHUNK));
            parser.process(chunk.into());
        }
        parser.finish()
    }

    /// The text that is directly within a node.
    pub(super) fn text_in(&self, node: &Node) -> String {
        let texts = node.children.iter().map(|child| match &self.nodes[*child].content {
            Content::Text(text) => &**text,
            _ => "",
        });
        texts.collect()
    }
}

#[derive(Default)]
struct Builder {
    nodes: RefCell<Vec<Node>>,
    deepest: Cell<usize>,
}

impl Builder {
    fn fault(&self) -> Option<String> {
        if self.deepest.get() > limits::MARKUP_DEPTH {
            return Some(super::too_deep());
        }
        let is_too_large = self.nodes.borrow().len() > limits::LINES;
        is_too_large.then(|| format!("its HTML is past the limit of {} nodes", limits::LINES))
    }

    fn add(&self, content: Content) -> usize {
        let mut nodes = self.nodes.borrow_mut();
        nodes.push(Node {
            content,
            parent: None,
            children: Vec::new(),
            previous: None,
            name: QualName::new(None, ns!(), local_name!("")),
            attributes: Vec::new(),
            depth: 0,
        });
        nodes.len() - 1
    }

    fn insert(&self, parent: usize, before: Option<usize>, child: NodeOrText<usize>) {
        let child = match child {
            NodeOrText::AppendNode(node) => node,
            NodeOrText::AppendText(text) => self.add(Content::Text(text)),
        };
        self.remove_from_parent(&child);
        let mut nodes = self.nodes.borrow_mut();
        let siblings = &mut nodes[parent].children;
        let place = before.and_then(|before| siblings.iter().rposition(|it| *it == before));
        siblings.insert(place.unwrap_or(siblings.len()), child);
        (nodes[child].parent, nodes[child].depth) = (Some(parent), nodes[parent].depth + 1);
        self.deepest.set(self.deepest.get().max(nodes[child].depth));
    }
}

impl TreeSink for Builder {
    type Handle = usize;
    type Output = Tree;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Tree {
        let (fault, mut nodes) = (self.fault(), self.nodes.into_inner());
        for parent in 0..nodes.len() {
            let mut elements = nodes[parent].children.clone();
            elements.retain(|child| matches!(nodes[*child].content, Content::Element));
            elements.windows(2).for_each(|pair| nodes[pair[1]].previous = Some(pair[0]));
        }
        Tree { nodes, fault }
    }

    fn get_document(&self) -> usize {
        ROOT
    }

    fn elem_name<'a>(&'a self, target: &'a usize) -> Ref<'a, QualName> {
        Ref::map(self.nodes.borrow(), |nodes| &nodes[*target].name)
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> usize {
        let id = self.add(Content::Element);
        let node = &mut self.nodes.borrow_mut()[id];
        (node.name, node.attributes) = (name, attributes);
        id
    }

    fn create_comment(&self, text: StrTendril) -> usize {
        self.add(Content::Comment(text))
    }

    fn create_pi(&self, _target: StrTendril, data: StrTendril) -> usize {
        self.create_comment(data)
    }

    fn append(&self, parent: &usize, child: NodeOrText<usize>) {
        self.insert(*parent, None, child);
    }

    fn append_before_sibling(&self, sibling: &usize, child: NodeOrText<usize>) {
        self.append_based_on_parent_node(sibling, &ROOT, child);
    }

    fn append_based_on_parent_node(&self, next: &usize, other: &usize, child: NodeOrText<usize>) {
        let parent = self.nodes.borrow()[*next].parent;
        self.insert(parent.unwrap_or(*other), Some(*next), child);
    }

    /// Of two attributes with one name, the first is the one that is found.
    fn add_attrs_if_missing(&self, target: &usize, attributes: Vec<Attribute>) {
        self.nodes.borrow_mut()[*target].attributes.extend(attributes);
    }

    fn remove_from_parent(&self, target: &usize) {
        let mut nodes = self.nodes.borrow_mut();
        if let Some(parent) = nodes[*target].parent.take() {
            nodes[parent].children.retain(|child| child != target);
        }
    }

    fn reparent_children(&self, node: &usize, new_parent: &usize) {
        let children = std::mem::take(&mut self.nodes.borrow_mut()[*node].children);
        children.into_iter().for_each(|it| self.append(new_parent, NodeOrText::AppendNode(it)));
    }

    fn get_template_contents(&self, target: &usize) -> usize {
        *target
    }

    fn same_node(&self, one: &usize, other: &usize) -> bool {
        one == other
    }

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn set_quirks_mode(&self, _: QuirksMode) {}
}
