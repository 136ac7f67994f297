//! Who is in which module, the modules' trees, and the graph that these make.

use super::tree::Tree;

pub struct Network {
    /// The module of each gene, if it fits one.
    pub module_of: Vec<Option<usize>>,
    pub trees: Vec<Tree>,
}

impl Network {
    /// The genes of each module.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.trees.len()];
        for (gene, module) in self.module_of.iter().enumerate() {
            module.iter().for_each(|&module| members[module].push(gene));
        }
        members
    }

    /// The module of a regulator. An extra regulator is no gene, and has none.
    pub fn home(&self, regulator: usize) -> Option<usize> {
        self.module_of.get(regulator).copied().flatten()
    }
}

/// Module a regulates module b if b's tree tests a member of a.
pub struct Graph {
    /// For each gene, the modules whose trees test it.
    tested_by: Vec<Vec<usize>>,
    /// For each module, those that it regulates, once for each regulator.
    children: Vec<Vec<usize>>,
}

impl Graph {
    pub fn of(network: &Network) -> Self {
        let mut graph = Self {
            tested_by: vec![Vec::new(); network.module_of.len()],
            children: vec![Vec::new(); network.trees.len()],
        };
        for (module, tree) in network.trees.iter().enumerate() {
            graph.add_tree(network, module, tree);
        }
        graph
    }

    /// Marks `module` and all that it regulates, directly or not. None of their genes may regulate it.
    pub fn downstream(&self, module: usize) -> Vec<bool> {
        self.reached_from(vec![module])
    }

    /// Whether any tree tests this gene.
    pub fn is_tested(&self, gene: usize) -> bool {
        !self.tested_by[gene].is_empty()
    }

    /// Marks the modules that a gene cannot join without closing a cycle.
    pub fn closed_to(&self, gene: usize) -> Vec<bool> {
        self.reached_from(self.tested_by[gene].clone())
    }

    pub fn move_gene(&mut self, network: &mut Network, gene: usize, to: Option<usize>) {
        let from = std::mem::replace(&mut network.module_of[gene], to);
        for &child in &self.tested_by[gene] {
            from.into_iter().for_each(|from| remove_one(&mut self.children[from], child));
            to.into_iter().for_each(|to| self.children[to].push(child));
        }
    }

    pub fn replace_tree(&mut self, network: &mut Network, module: usize, tree: Tree) {
        for gene in network.trees[module].regulators().filter(|&regulator| regulator < network.module_of.len()) {
            remove_one(&mut self.tested_by[gene], module);
            network.home(gene).into_iter().for_each(|home| remove_one(&mut self.children[home], module));
        }
        self.add_tree(network, module, &tree);
        network.trees[module] = tree;
    }

    fn add_tree(&mut self, network: &Network, module: usize, tree: &Tree) {
        for gene in tree.regulators().filter(|&regulator| regulator < network.module_of.len()) {
            self.tested_by[gene].push(module);
            network.home(gene).into_iter().for_each(|home| self.children[home].push(module));
        }
    }

    fn reached_from(&self, mut pending: Vec<usize>) -> Vec<bool> {
        let mut reached = vec![false; self.children.len()];
        while let Some(module) = pending.pop() {
            if !std::mem::replace(&mut reached[module], true) {
                pending.extend(&self.children[module]);
            }
        }
        reached
    }
}

fn remove_one(items: &mut Vec<usize>, item: usize) {
    if let Some(position) = items.iter().position(|&other| other == item) {
        items.swap_remove(position);
    }
}
