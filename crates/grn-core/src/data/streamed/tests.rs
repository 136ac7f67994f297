use proptest::prelude::*;

use super::*;

const GENES: usize = 600;
const CELLS: usize = 1100;

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn entries_in_any_order_come_back_as_a_dense_matrix_has_them(
        mut entries in prop::collection::vec(
            (prop_oneof![0..3usize, 0..GENES], prop_oneof![0..3usize, 0..CELLS], prop::sample::select(&[1.0, 253.0, 254.0, 0.5, -2.0, 1e10 + 1.0][..])),
            0..3000,
        ),
        order in 0..3,
    ) {
        entries.sort_by_key(|&(gene, cell, _)| [(gene, cell), (cell, gene), (0, 0)][order as usize]);
        let names: Vec<String> = (0..GENES).map(|gene| format!("g{gene}")).collect();
        let (mut dense, mut writer) = (Profiles::from_fn(names.clone(), CELLS, |_, _| 0.0), CellWriter::new(Arc::new(MemoryShelf::default()), CELLS));
        for &(gene, cell, value) in &entries {
            dense.row_mut(gene)[cell] += value;
            writer.add(gene, cell, value);
        }
        let cells = writer.finish(names).unwrap();
        prop_assert!(cells.to_dense() == dense);

        let (genes, samples) = ([2, 0, 500], [1000, 1, 2, 700]);
        let part = cells.select_genes(&genes).select_samples(&samples).unwrap();
        prop_assert_eq!(part.to_dense(), dense.select(&genes, &samples));
        let twice = StreamedProfiles::side_by_side(vec!["x".into()], vec![(part, vec![None, Some(0), None]); 2]);
        prop_assert!(twice.to_dense().values() == dense.select(&[0], &samples.repeat(2)).values());
        let summed = cells.regrouped(vec!["both".into()], &[[0, 1]]).to_dense();
        prop_assert!((0..CELLS).all(|cell| summed.row(0)[cell] == dense.row(0)[cell] + dense.row(1)[cell]));
    }
}
