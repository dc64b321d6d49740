//! Dataflow graphs, from which tests generate designs.

/// The handshake convention of a stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    ValidReady,
    Axis,
    /// `full_n` and `empty_n`, with a FIFO of this depth, a power of two, unless the stream is a port of the top.
    Fifo(usize),
}

/// A stream joins the nodes that name it. With no writer or no reader, it is a port of the top.
#[derive(Clone, Debug)]
pub struct Stream {
    pub name: String,
    pub width: usize,
    pub style: Style,
}

impl Stream {
    pub fn axis(name: &str, width: usize) -> Self {
        Self { name: name.into(), width, style: Style::Axis }
    }
}

/// Where a node's `ap_start` comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    /// The node runs freely, with no block control.
    None,
    /// The top's start, shared through `ap_sync` glue if several nodes take it.
    Top,
    /// The top's start, but the node's `ap_ready` goes nowhere.
    Unacknowledged,
    /// A start FIFO that the named node writes. No two nodes follow the same one.
    After(String),
}

/// A block. Its ports are `in0`, `in1`, `out0` and so on, so its first output is the channel `<name>.out0`.
#[derive(Clone, Debug)]
pub struct Node {
    pub name: String,
    pub inputs: Vec<Stream>,
    pub outputs: Vec<Stream>,
    /// For every `take` words from each input, the node gives `give` words to each output.
    pub take: usize,
    pub give: usize,
    pub start: Start,
    /// Words read from each input for one start; a multiple of `take`.
    pub reads: usize,
}

impl Node {
    /// A free-running node that passes one word a cycle.
    pub fn new(name: &str, inputs: Vec<Stream>, outputs: Vec<Stream>) -> Self {
        Self { name: name.into(), inputs, outputs, take: 1, give: 1, start: Start::None, reads: 1 }
    }
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub nodes: Vec<Node>,
}

impl Graph {
    /// Free-running nodes `a`, `b`, `c` and so on in a row, from `in_r` to `out_r`.
    pub fn chain(length: usize, width: usize) -> Self {
        let stream = |index| match index {
            0 => Stream::axis("in_r", width),
            _ if index == length => Stream::axis("out_r", width),
            _ => Stream::axis(&format!("s{index}"), width),
        };
        let node = |(index, name): (usize, char)| {
            Node::new(&name.to_string(), vec![stream(index)], vec![stream(index + 1)])
        };
        Self { nodes: (0..length).zip('a'..).map(node).collect() }
    }

    /// Gives a chain block control: the top starts the first node on `words` words, and each node starts the next.
    pub fn in_frames_of(mut self, words: usize) -> Self {
        let mut start = Start::Top;
        for node in &mut self.nodes {
            node.start = std::mem::replace(&mut start, Start::After(node.name.clone()));
            node.reads = words;
        }
        self
    }

    pub fn is_read(&self, stream: &Stream) -> bool {
        self.nodes.iter().flat_map(|node| &node.inputs).any(|input| input.name == stream.name)
    }

    pub fn is_written(&self, stream: &Stream) -> bool {
        self.nodes.iter().flat_map(|node| &node.outputs).any(|output| output.name == stream.name)
    }

    /// Whether another node takes its starts from `node`.
    pub fn is_followed(&self, node: &Node) -> bool {
        self.nodes.iter().any(|other| matches!(&other.start, Start::After(name) if *name == node.name))
    }
}
