//! Order, dominance and loops in a control-flow graph whose entry is node 0.

use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

type Edges = SmallVec<[usize; 2]>;

const UNREACHED: usize = usize::MAX;

#[derive(Debug)]
pub struct Graph {
    successors: Vec<Edges>,
    predecessors: Vec<Edges>,
    order: Vec<usize>,
    /// Each node's position in `order`.
    rank: Vec<usize>,
    dominator: Vec<usize>,
    /// The positions of each node and those that it dominates, in a walk of the dominator tree.
    dominated: Vec<Range<usize>>,
}

/// A natural loop.
#[derive(Debug)]
pub struct Loop {
    pub header: usize,
    /// In reverse post-order, with those of inner loops.
    pub nodes: Vec<usize>,
}

impl Graph {
    /// Takes each node's successors. Repeated edges count once.
    pub fn new<E: IntoIterator<Item = usize>>(edges: impl IntoIterator<Item = E>) -> Self {
        let successors: Vec<Edges> = edges.into_iter().map(distinct).collect();
        let order = reverse_post_order(&successors);
        let mut rank = vec![UNREACHED; successors.len()];
        let mut predecessors = vec![Edges::new(); successors.len()];
        for (position, &node) in order.iter().enumerate() {
            rank[node] = position;
            for &successor in &successors[node] {
                predecessors[successor].push(node);
            }
        }
        let dominator = vec![UNREACHED; successors.len()];
        let dominated = vec![0..1; successors.len()];
        let mut graph = Self { successors, predecessors, order, rank, dominator, dominated };
        graph.find_dominators();
        graph.number_dominator_tree();
        graph
    }

    pub fn successors(&self, node: usize) -> &[usize] {
        &self.successors[node]
    }

    /// The reachable ones.
    pub fn predecessors(&self, node: usize) -> &[usize] {
        &self.predecessors[node]
    }

    /// The reachable nodes in reverse post-order, with first successors first.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// The position in [`Graph::order`] of a reachable node.
    pub fn rank(&self, node: usize) -> Option<usize> {
        Some(self.rank[node]).filter(|&rank| rank != UNREACHED)
    }

    pub fn immediate_dominator(&self, node: usize) -> Option<usize> {
        Some(self.dominator[node]).filter(|&parent| node != 0 && parent != UNREACHED)
    }

    /// Of reachable nodes. Each dominates itself.
    pub fn dominates(&self, ancestor: usize, node: usize) -> bool {
        self.dominated[ancestor].contains(&self.dominated[node].start)
    }

    /// The nearest node that dominates both.
    pub fn common_dominator(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            if self.rank[a] > self.rank[b] {
                a = self.dominator[a];
            } else {
                b = self.dominator[b];
            }
        }
        a
    }

    pub fn is_back_edge(&self, from: usize, to: usize) -> bool {
        self.rank[to] <= self.rank[from]
    }

    /// Whether every cycle is entered at one node only.
    pub fn is_reducible(&self) -> bool {
        self.order.iter().all(|&from| {
            let enters_at_header = |&to| !self.is_back_edge(from, to) || self.dominates(to, from);
            self.successors[from].iter().all(enters_at_header)
        })
    }

    /// The loop that `header` heads, if it heads one.
    pub fn loop_at(&self, header: usize) -> Option<Loop> {
        let latches = self.predecessors[header].iter().copied();
        let mut pending: Vec<usize> = latches.filter(|&n| self.is_back_edge(n, header)).collect();
        if pending.is_empty() {
            return None;
        }
        let mut inside = FxHashSet::from_iter([header]);
        while let Some(node) = pending.pop() {
            if inside.insert(node) {
                pending.extend(&self.predecessors[node]);
            }
        }
        let mut nodes: Vec<usize> = inside.into_iter().collect();
        nodes.sort_unstable_by_key(|&node| self.rank[node]);
        Some(Loop { header, nodes })
    }

    /// Every loop, each before those inside it.
    pub fn loops(&self) -> impl Iterator<Item = Loop> {
        self.order.iter().filter_map(|&header| self.loop_at(header))
    }

    pub fn is_inside(&self, found: &Loop, node: usize) -> bool {
        found.nodes.binary_search_by_key(&self.rank(node), |&it| self.rank(it)).is_ok()
    }

    /// The nodes outside a loop that it leads straight to.
    pub fn exits(&self, found: &Loop) -> Vec<usize> {
        let targets = found.nodes.iter().flat_map(|&node| self.successors(node));
        let mut exits: Vec<_> = targets.copied().filter(|&it| !self.is_inside(found, it)).collect();
        exits.sort_unstable();
        exits.dedup();
        exits
    }

    fn number_dominator_tree(&mut self) {
        // First each range is counted from its dominator's start, and then from the entry's.
        for &node in self.order[1..].iter().rev() {
            let (size, parent) = (self.dominated[node].end, self.dominator[node]);
            let start = self.dominated[parent].end;
            self.dominated[parent].end += size;
            self.dominated[node] = start..start + size;
        }
        for &node in &self.order[1..] {
            let base = self.dominated[self.dominator[node]].start;
            let Range { start, end } = self.dominated[node];
            self.dominated[node] = base + start..base + end;
        }
    }

    /// Cooper, Harvey and Kennedy's iteration, which takes two rounds on a reducible graph.
    fn find_dominators(&mut self) {
        self.dominator[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for position in 1..self.order.len() {
                let node = self.order[position];
                // Latest first, so that many exits from one chain are each a step from the last.
                let known = self.predecessors[node].iter().copied().rev();
                let parent = known
                    .filter(|&predecessor| self.dominator[predecessor] != UNREACHED)
                    .reduce(|a, b| self.common_dominator(a, b))
                    .unwrap_or(UNREACHED);
                changed |= std::mem::replace(&mut self.dominator[node], parent) != parent;
            }
        }
    }
}

fn distinct(targets: impl IntoIterator<Item = usize>) -> Edges {
    let mut edges: Edges = targets.into_iter().collect();
    match edges[..] {
        [] | [_] => {}
        [_, _] => edges.dedup(),
        _ => {
            let mut seen = FxHashSet::default();
            edges.retain(|target| seen.insert(*target));
        }
    }
    edges
}

fn reverse_post_order(successors: &[Edges]) -> Vec<usize> {
    let mut order = Vec::with_capacity(successors.len());
    let mut seen = vec![false; successors.len()];
    seen[0] = true;
    let mut stack = vec![(0, successors[0].iter())];
    while let Some((node, rest)) = stack.last_mut() {
        match rest.next_back() {
            Some(&next) if std::mem::replace(&mut seen[next], true) => {}
            Some(&next) => stack.push((next, successors[next].iter())),
            None => {
                order.push(*node);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use super::Graph;

    fn graph(edges: &[&[usize]]) -> Graph {
        Graph::new(edges.iter().map(|targets| targets.iter().copied()))
    }

    #[test]
    fn the_join_of_a_diamond_is_dominated_by_its_head() {
        let diamond = graph(&[&[1, 2], &[3], &[3], &[], &[3]]);
        assert_eq!(diamond.order(), [0, 1, 2, 3]);
        assert_eq!(diamond.immediate_dominator(3), Some(0));
        assert_eq!(diamond.predecessors(3), [1, 2]);
        assert_eq!(diamond.rank(4), None);
        let dominated = |by| (0..4).filter(|&node| diamond.dominates(by, node)).collect::<Vec<_>>();
        assert_eq!([0, 1, 3].map(dominated), [vec![0, 1, 2, 3], vec![1], vec![3]]);
    }

    #[test]
    fn outer_loops_come_first_and_hold_inner_ones() {
        let nest = graph(&[&[1], &[2, 5], &[3, 4], &[2], &[1], &[]]);
        let loops: Vec<_> = nest.loops().map(|found| found.nodes).collect();
        assert_eq!(loops, [vec![1, 2, 3, 4], vec![2, 3]]);
        assert!(nest.is_reducible());
    }

    #[test]
    fn a_cycle_with_two_entries_is_irreducible() {
        assert!(!graph(&[&[1, 2], &[2], &[1]]).is_reducible());
    }
}
