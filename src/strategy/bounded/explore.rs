//! Lists the positions that play reaches from some starts, from the smallest up, until a question about them is settled
//! or a cap is passed. Moves come from a search at first, and from compiled rules once that pays.

use std::collections::{BTreeMap, VecDeque};

use itertools::Itertools;

use super::caps::{Caps, GameKind};
use super::compiled::Compiled;
use super::graph::{Graph, Node, State};
use super::layout::Layout;
use super::pace::Pace;
use super::starts::Starts;
use crate::budget::{Budget, Stop};
use crate::circuit::LANES;
use crate::strategy::game::Game;
use crate::strategy::logic::{Gap, Listing, Prop};

/// The most words that all packed keys may hold together.
const MAX_KEY_WORDS: usize = 32_000_000;
/// How many moves are kept at a position that has too many to list.
const SAMPLE_OF_MOVES: usize = 64;
/// A graph of this many nodes and moves is assessed in a moment, so that is done even when the time is up.
const QUICK_SIZE: usize = 1_000_000;
/// Compiled rules cover integers without bounds at least this far from zero.
const MIN_COMPILED_RADIUS: i64 = 127;

/// What a graph says so far. It stays true as the graph grows.
pub struct Assessment<T> {
    pub result: T,
    /// Whether more moves could add nothing that is asked.
    pub is_enough: bool,
}

/// The starts become the first nodes, on side 0. Each side moves by its rule, which implies `legal`.
pub fn explore<T>(
    game: &mut Game,
    rules: &[Prop],
    starts: &Starts,
    caps: Caps,
    assess: impl Fn(&Graph, &mut Pace) -> Result<Assessment<T>, Stop>,
) -> Result<(Graph, T), Stop> {
    let mut explorer = Explorer::new(game, rules, starts, caps)?;
    let budget = game.budget;
    let unlimited = Budget::default();
    // The latest result, to fall back on if the time runs out on a graph that is too large to assess.
    let mut latest = None;
    let mut next_assessment = 0;
    loop {
        let graph = &explorer.graph;
        let Some((&radius, _)) = explorer.pending.first_key_value() else { break };
        // Outside the range of the starts play may go on for ever, so the question is asked whenever the work doubles.
        let work = graph.move_count() + explorer.outside;
        let is_due = radius > explorer.radius && work >= next_assessment;
        let needs_fallback = latest.is_none() && graph.size() > QUICK_SIZE;
        if is_due || needs_fallback {
            let allowed = if latest.is_none() { &unlimited } else { budget };
            let Ok(Assessment { result, is_enough }) = assess(graph, &mut Pace::new(allowed)) else { break };
            if is_enough {
                return Ok((explorer.graph, result));
            }
            next_assessment = 2 * work + 1;
            latest = Some(result);
        }
        if let Some(why) = explorer.passed_cap(game, radius) {
            explorer.graph.shortfall.get_or_insert(why);
            break;
        }
        explorer.advance(game);
    }
    let mut graph = explorer.graph;
    let allowed = if latest.is_none() || graph.size() <= QUICK_SIZE { &unlimited } else { budget };
    match assess(&graph, &mut Pace::new(allowed)) {
        Ok(assessment) => Ok((graph, assessment.result)),
        Err(stop) => {
            graph.shortfall = Some(stop.to_string());
            latest.map(|result| (graph, result)).ok_or(stop)
        }
    }
}

struct Explorer<'a> {
    graph: Graph,
    rules: &'a [Prop],
    leads: &'a [Vec<i64>],
    caps: Caps,
    /// The nodes whose moves are still to be listed, by their radius.
    pending: BTreeMap<i64, VecDeque<Node>>,
    /// The nodes before this one are listed or pending.
    queued: Node,
    /// The largest radius of a start, and how many nodes beyond it are listed.
    radius: i64,
    outside: usize,
    /// How many nodes were listed by a search, and the most moves that one of them had.
    searched: usize,
    widest: usize,
    compiled: Option<Compiled>,
    /// While nothing is compiled, the most branches with which that has been tried.
    too_few_branches: usize,
}

impl<'a> Explorer<'a> {
    fn new(game: &Game, rules: &'a [Prop], starts: &'a Starts, mut caps: Caps) -> Result<Explorer<'a>, Stop> {
        let mut graph = Graph::new(Layout::of(game), rules.len());
        caps.positions = caps.positions.min(MAX_KEY_WORDS / graph.layout.words);
        if graph.layout.is_finite() {
            caps.outside = caps.positions;
        }
        let mut pace = Pace::new(game.budget);
        let mut packed = vec![0; graph.layout.words];
        let mut radius = 0;
        for key in &starts.keys {
            pace.take(1)?;
            graph.layout.pack(key, &mut packed);
            graph.node(&packed, 0);
            radius = radius.max(game.radius(key));
        }
        assert_eq!(graph.nodes().len(), starts.keys.len(), "the starts are distinct");
        let mut explorer = Explorer {
            graph,
            rules,
            leads: &starts.leads,
            caps,
            pending: BTreeMap::new(),
            queued: 0,
            radius,
            outside: 0,
            searched: 0,
            widest: 0,
            compiled: None,
            too_few_branches: 0,
        };
        explorer.queue_new_nodes();
        Ok(explorer)
    }

    fn queue_new_nodes(&mut self) {
        for node in self.queued..self.graph.nodes().end {
            let is_lead = !self.leads.is_empty() && self.leads.contains(&self.graph.key(node));
            let radius = if is_lead { 0 } else { self.graph.layout.radius(self.graph.packed(node)) };
            self.pending.entry(radius).or_default().push_back(node);
        }
        self.queued = self.graph.nodes().end;
    }

    fn passed_cap(&self, game: &Game, radius: i64) -> Option<String> {
        let Caps { positions, outside, moves, undecided, .. } = self.caps;
        Some(match game.budget.check() {
            Err(stop) => stop.to_string(),
            _ if self.graph.nodes().len() > positions => format!("play reaches more than {positions} positions"),
            _ if self.outside > outside => {
                format!("play reaches more than {outside} positions outside the range, and may never end")
            }
            _ if self.graph.move_count() > moves => format!("there are more than {moves} moves to follow"),
            _ if undecided == 0 => "too many moves could not be worked out".to_owned(),
            _ if radius > game.defined_radius => {
                "play reaches integers so large that the rules are not known to have a value".to_owned()
            }
            _ => return None,
        })
    }

    /// Lists the moves of some of the smallest pending nodes.
    fn advance(&mut self, game: &mut Game) {
        self.compile_if_due(game);
        let Some(mut smallest) = self.pending.first_entry() else { return };
        let is_outside = *smallest.key() > self.radius;
        let queue = smallest.get_mut();
        let is_covered = |&&node: &&Node| self.compiled.as_ref().is_some_and(|it| it.covers(self.graph.packed(node)));
        let covered = queue.iter().take(LANES).take_while(is_covered).count();
        let batch = queue.drain(..covered.max(1)).collect_vec();
        if queue.is_empty() {
            smallest.remove();
        }
        if is_outside {
            self.outside += batch.len();
        }
        match &mut self.compiled {
            Some(compiled) if covered > 0 => list_compiled(&mut self.graph, compiled, &batch, self.rules.len()),
            _ => self.list_by_search(game, batch[0]),
        }
        self.queue_new_nodes();
    }

    fn compile_if_due(&mut self, game: &mut Game) {
        let Some((next, later)) = self.caps.compilations.split_first() else { return };
        if self.compiled.is_some() || self.searched < next.after {
            return;
        }
        self.caps.compilations = later;
        let layout = &self.graph.layout;
        let kind = match layout.is_finite() {
            _ if game.numbers.is_empty() => GameKind::WithoutIntegers,
            true => GameKind::Finite,
            false => GameKind::Any,
        };
        // There are at least as many branches as one position has moves, and mostly several times as many.
        if kind <= next.kind && self.widest <= next.branches / 4 && next.branches > self.too_few_branches {
            let radius = self.radius.saturating_mul(2).clamp(MIN_COMPILED_RADIUS, i32::MAX.into());
            self.compiled = Compiled::new(game, layout, self.rules, radius, next.branches);
            self.too_few_branches = next.branches;
        }
    }

    fn list_by_search(&mut self, game: &Game, node: Node) {
        let key = self.graph.key(node);
        let side = self.graph.side(node);
        let rule = self.rules[side];
        let mut listing = game.every_move(rule, &key, self.caps.branching);
        let state = match listing.gap {
            Some(gap) => {
                self.note_gap(game, &key, gap);
                listing = self.sample(game, rule, &key, listing);
                State::Open
            }
            None if listing.is_empty() => self.state_without_moves(game, rule, &key),
            None => State::Listed,
        };
        let mut packed = vec![0; self.graph.layout.words];
        let mut targets = Vec::new();
        for to in listing.rows() {
            self.graph.layout.pack(to, &mut packed);
            targets.push(self.graph.node(&packed, (side + 1) % self.rules.len()));
        }
        self.graph.set_moves(node, &mut targets, state);
        self.searched += 1;
        self.widest = self.widest.max(targets.len());
    }

    fn state_without_moves(&mut self, game: &Game, rule: Prop, key: &[i64]) -> State {
        let has_legal_move = if rule == game.legal { Some(false) } else { game.has_move(game.legal, key) };
        match (has_legal_move, game.worth_at_end(key)) {
            (Some(false), Ok(worth)) => State::Ended(worth),
            (Some(true), _) => State::Stuck,
            // Whether it is stuck or has lost, a strategy fails here.
            (None, _) if game.ending.is_normal() => State::Stuck,
            _ => {
                self.note_gap(game, key, Gap::Undecided);
                State::Open
            }
        }
    }

    fn note_gap(&mut self, game: &Game, key: &[i64], gap: Gap) {
        let most = self.caps.branching;
        self.graph.shortfall.get_or_insert_with(|| {
            let at = game.show(key).text;
            match gap {
                Gap::TooMany => format!("there are more than {most} moves from {at}; does `move` bound every field?"),
                Gap::Undecided => format!("the moves from {at} could not all be worked out"),
            }
        });
        match gap {
            // The next such position need not cost as much.
            Gap::TooMany => self.caps.branching = (most / 4).max(Caps::GLANCE.branching),
            Gap::Undecided => self.caps.undecided -= 1,
        }
    }

    /// Some moves of a listing with a gap: those to small positions, and to the leads.
    fn sample(&self, game: &Game, rule: Prop, key: &[i64], cut: Listing) -> Listing {
        if game.budget.check().is_err() {
            return Listing::default();
        }
        let mut sample = match cut.gap {
            Some(Gap::TooMany) => game.moves(rule, key, SAMPLE_OF_MOVES),
            _ => cut,
        };
        for lead in self.leads.iter().filter(|lead| game.allows(rule, key, lead) == Ok(true)) {
            sample.push(lead);
        }
        sample
    }
}

fn list_compiled(graph: &mut Graph, compiled: &mut Compiled, batch: &[Node], sides: usize) {
    compiled.load(&batch.iter().map(|&node| (graph.packed(node), graph.side(node))).collect_vec());
    let mut keys = Vec::new();
    let mut targets = Vec::new();
    for (lane, &node) in batch.iter().enumerate() {
        keys.clear();
        compiled.list_moves(lane, graph.packed(node), &mut keys);
        let next_side = (graph.side(node) + 1) % sides;
        targets.clear();
        for packed in keys.chunks_exact(graph.layout.words) {
            targets.push(graph.node(packed, next_side));
        }
        graph.set_moves(node, &mut targets, compiled.state(lane));
    }
}
