//! Places the nodes of a small graph by forces (Fruchterman and Reingold), the same way every time.

const ROUNDS: usize = 250;

/// A position for each node, within `width` x `height`.
pub fn place(nodes: usize, links: &[(usize, usize)], (width, height): (f64, f64)) -> Vec<(f64, f64)> {
    // A sunflower spiral is an even start that needs no randomness.
    let mut at: Vec<[f64; 2]> = (0..nodes)
        .map(|node| node as f64 + 0.5)
        .map(|turn| [(2.4 * turn).cos(), (2.4 * turn).sin()].map(|side| side * turn.sqrt()))
        .collect();
    // Links between well-linked nodes pull less, or the core would be a knot.
    let mut degrees = vec![0.0f64; nodes];
    links.iter().flat_map(|link| [link.0, link.1]).for_each(|node| degrees[node] += 1.0);
    for round in 0..ROUNDS {
        let apart = |a: usize, b: usize| [at[a][0] - at[b][0], at[a][1] - at[b][1]];
        // Gravity holds separate components together, and is weaker along the long side.
        let mut force: Vec<[f64; 2]> =
            at.iter().map(|point| [-0.9 * point[0] * height / width, -0.9 * point[1]]).collect();
        let mut push = |a: usize, b: usize, strength: &dyn Fn(f64) -> f64| {
            let [x, y] = apart(a, b);
            let factor = strength(x * x + y * y + 1e-4);
            (force[a], force[b]) = (
                [force[a][0] + factor * x, force[a][1] + factor * y],
                [force[b][0] - factor * x, force[b][1] - factor * y],
            );
        };
        (0..nodes).for_each(|a| (0..a).for_each(|b| push(a, b, &|square| 1.0 / square + 1.5 / (square * square))));
        links.iter().for_each(|&(a, b)| push(a, b, &|square| -0.6 * square.sqrt() / degrees[a].min(degrees[b])));
        let heat = 1.0 - round as f64 / ROUNDS as f64;
        for (point, force) in at.iter_mut().zip(force) {
            let step = (heat * heat / (force[0] * force[0] + force[1] * force[1] + 1e-9).sqrt()).min(0.2);
            *point = [point[0] + step * force[0], point[1] + step * force[1]];
        }
    }
    let stretched = |axis: usize, value: f64, size: f64| {
        let (low, high) = grn_core::stats::range(at.iter().map(|point| point[axis])).unwrap_or_default();
        size * (value - low + 0.3) / (high - low + 0.6)
    };
    at.iter().map(|point| (stretched(0, point[0], width), stretched(1, point[1], height))).collect()
}

/// Moves each node to the centre of the nearest free cell of a grid, the most linked first, so that no two labels meet.
pub fn snap(at: &mut [(f64, f64)], links: &[(usize, usize)], (columns, rows): (usize, usize), cell: (f64, f64)) {
    let centre = |place: usize| (((place % columns) as f64 + 0.5) * cell.0, ((place / columns) as f64 + 0.5) * cell.1);
    let mut free: Vec<(f64, f64)> = (0..columns * rows).map(centre).collect();
    let mut nodes: Vec<usize> = (0..at.len()).collect();
    nodes.sort_by_key(|&node| std::cmp::Reverse(links.iter().filter(|link| link.0 == node || link.1 == node).count()));
    for node in nodes {
        let distance = |place: usize| (free[place].0 - at[node].0).hypot(free[place].1 - at[node].1);
        let nearest = (0..free.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        at[node] = free.remove(nearest.expect("the grid has a cell for each node"));
    }
}
