//! What is a sample, and what a gene is called.

use grn_core::Run;
use grn_core::prepare::Transform;
use grn_core::stats::{mean_and_sd, median};
use rand::RngExt;
use serde_json::json;

use super::{load_bytes, load_files};

const SAMPLES: [&str; 8] = ["liver", "lung", "gut", "skin", "bone", "eye", "ear", "fat"];

/// Counts of 200 genes in libraries of many depths, with one more column at `place`.
fn counts_with(place: usize, extra: impl Fn(&[f64], f64) -> f64) -> String {
    let mut stream = Run::new(1).stream("counts", 0);
    let mut header: Vec<&str> = SAMPLES.into();
    header.insert(place, "other");
    let row = |gene: usize| {
        let level = stream.random_range(0.0..9.0_f64);
        let mut values: Vec<f64> = (0..8)
            .map(|sample| (level + 0.3 * f64::from(sample) + stream.random::<f64>() - 2.0).exp().floor())
            .collect();
        values.insert(place, extra(&values, stream.random()));
        format!("g{gene},{}\n", values.iter().map(|value| format!("{value:.2}")).collect::<Vec<_>>().join(","))
    };
    format!("gene,{}\n{}", header.join(","), (0..200).map(row).collect::<String>())
}

#[test]
fn a_column_is_judged_by_its_values_whatever_its_name() {
    let strangers: [fn(&[f64], f64) -> f64; 9] = [
        |_, draw| (1e8 * draw).round(),
        |_, draw| (500.0 + 5000.0 * draw).round(),
        |_, draw| 8.0 * draw - 4.0,
        |_, draw| draw,
        |row, _| row.iter().sum(),
        |row, _| mean_and_sd(row).0,
        |row, _| mean_and_sd(&row[4..]).0,
        |row, _| mean_and_sd(row).1.unwrap(),
        |row, _| median(row.iter().copied()),
    ];
    for (kind, stranger) in strangers.into_iter().enumerate() {
        for place in [0, 8] {
            assert_eq!(load_bytes(counts_with(place, stranger)).unwrap().samples(), SAMPLES, "{kind} at {place}");
        }
    }
    let libraries: [fn(&[f64], f64) -> f64; 3] =
        [|row, draw| (row[0] * draw / 20.0).floor(), |row, draw| (row[7] * (20.0 + 9.0 * draw)).floor(), |_, _| 0.0];
    for library in libraries {
        assert_eq!(load_bytes(counts_with(8, library)).unwrap().samples().len(), 9);
    }
    let kept =
        load_files(&[("e", &counts_with(8, |_, draw| draw))], json!({ "expression": "e", "drop_wild_samples": false }));
    assert_eq!(kept.unwrap().data.design().samples().len(), 9);
}

#[test]
fn one_measure_is_taken_of_each_sample() {
    for text in [
        "gene,s1_TPM,s1_count,s2_TPM,s2_count\na,0.5,1,0.5,2\nb,0.5,3,0.5,4\n",
        "gene,length.s1,length.s2,counts.s1,counts.s2\na,900,900,1,2\nb,700,700,3,4\n",
        "Hybridization REF,s1,s1,s2,s2\ngene_id,raw_count,scaled_estimate,raw_count,scaled_estimate\na,1,0.1,2,0.2\nb,3,0.3,4,0.4\n",
        "Hybridization REF,s1,s2\ngene_id,normalized_count,normalized_count\na,1,2\nb,3,4\n",
    ] {
        let data = load_bytes(text).unwrap();
        assert_eq!(
            (data.samples().join(" "), data.expression.values()),
            ("s1 s2".into(), &[1., 2., 3., 4.][..]),
            "{text}"
        );
    }
    assert_eq!(load_bytes("a\t1.5\t0.25\nb\t3\t4\n").unwrap().expression.values(), [1.5, 0.25, 3., 4.]);
    assert_eq!(load_bytes("#1.3\n1\t2\t0\t0\nid\ts1\ts2\na\t-666\t2\n").unwrap().expression.missing(), 1);
}

#[test]
fn the_files_of_single_samples_share_a_sheet() {
    for text in [
        "Name\tLength\tEffectiveLength\tTPM\tNumReads\n1\t9\t8\t0.5\t30\n2\t9\t8\t0.5\t4\n",
        "target_id\tlength\teff_length\test_counts\ttpm\n1\t9\t8\t30\t0.5\n2\t9\t8\t4\t0.5\n",
        "N_unmapped\t9\t9\t9\nN_noFeature\t9\t99\t9\n1\t31\t1\t30\n2\t4\t0\t4\n",
        "# model\ngene_id\tgene_name\tunstranded\tstranded_first\tstranded_second\ttpm_unstranded\nN_unmapped\t\t9\t9\t9\t\n1\ta\t30\t15\t15\t0.5\n2\tb\t4\t2\t2\t0.5\n",
        "1\t30\n2\t4\nno_feature\t9\n",
        "1\ta\t30\n2\tb\t4\n__no_feature\t\t9\n",
    ] {
        let files = [("x/out.txt", text), ("y/out.txt", text), ("sheet", "sample,time\ny,0\nx,5\n")];
        let data = load_files(&files, json!({ "expression": ["x/out.txt", "y/out.txt"], "samples": "sheet" }))
            .unwrap()
            .data
            .unprepared();
        assert_eq!(
            (data.samples().join(" "), data.expression.values()),
            ("x y".into(), &[30., 30., 4., 4.][..]),
            "{text}"
        );
        assert_eq!(data.series()[0].samples, [1, 0]);
    }
}

#[test]
fn transcripts_are_summed_as_counts() {
    let salmon = "Name\tLength\tTPM\tNumReads\nENST1.2|x\t9\t1\t0.5\nENST2.1|y\t9\t1\t2\nENST3.1|z\t9\t1\t4\nENST4.1|w\t9\t1\t8\n";
    let files = [("s/quant.sf", salmon), ("map", "ENST1,g\nENST2,h\nENST3,g\n")];
    let loaded = load_files(&files, json!({ "expression": "s/quant.sf", "tx2gene": "map" })).unwrap();
    assert_eq!(
        (loaded.data.unprepared().expression.values(), loaded.prepare.transform),
        (&[4.5, 2.0][..], Transform::Counts)
    );
    assert!(loaded.notices.concat().contains("left out 1 that the table lacks: ENST4"));
}

#[test]
fn each_file_may_use_either_name_of_a_gene() {
    for table in [
        "id,mgi,s1,s2\nE1,a,1.5,2\nE2,b,3,4\nE3,c,5,7\nE4,c,1,2\n",
        "gene,s1,s2\nE1|a,1.5,2\nE2|b,3,4\nE3|c,5,7\nE4|c,1,2\n",
    ] {
        let files =
            [("e", table), ("list", "a\nc\n"), ("prior", "E1\tE2\n"), ("sheet", "sample,knockout\ns1,E2\ns2,\n")];
        let keys = json!({ "expression": "e", "regulators": "list", "priors": "prior", "samples": "sheet" });
        let data = load_files(&files, keys).unwrap().data.unprepared();
        assert_eq!((&data.genes()[..3], data.regulator_genes()), (&["a", "b", "c"].map(String::from)[..], vec![0, 2]));
        assert_eq!((data.priors().iter().next().unwrap().target, data.design().interventions()[0].gene), (1, 1));
    }
}

#[test]
fn a_cell_full_of_zeros_is_no_minimum() {
    let mut stream = Run::new(1).stream("cells", 0);
    let barcode = |cell: usize| (0..5).map(|place| ['A', 'C', 'G', 'T'][cell >> (2 * place) & 3]).collect::<String>();
    let mut text = format!("gene,{}\n", (0..120).map(barcode).collect::<Vec<_>>().join(","));
    for gene in 0..200 {
        let counts: String = (0..120).map(|_| format!(",{}", u8::from(stream.random_bool(0.08)))).collect();
        text += &format!("g{gene}{counts}\n");
    }
    assert_eq!(load_bytes(text.as_bytes()).unwrap().samples().len(), 120);
}
