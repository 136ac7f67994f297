#![allow(missing_docs)]
use grn_core::*; use grn_models::{beal::*, simulate::*};
fn ap(f:&Fit,t:&[(usize,usize)])->f64{let(mut h,mut s)=(0.,0.);for(i,e)in f.edges.ranked.iter().enumerate(){if t.contains(&(e.regulator,e.target)){h+=1.;s+=h/(i+1) as f64}}s/t.len() as f64}
fn go(n:&str,d:&Dataset,t:&[(usize,usize)],c:Config){let t0=std::time::Instant::now();let f=c.build().unwrap().fit(d,&Run::new(1)).unwrap();f.check().unwrap();
println!("{n}: ap {:.3} {:?} {} b={:.1} {}",ap(&f,t),t0.elapsed(),f.stop,f.trace.last().unwrap(),f.findings.join(" "));}
fn read(p:&str)->(Dataset,Vec<(usize,usize)>){let s=std::fs::read_to_string(format!("../shared/{p}.tsv")).unwrap();let r:Vec<Vec<&str>>=s.lines().map(|l|l.split('\t').collect()).collect();
let names:Vec<String>=r[0][2..].iter().map(|x|x.to_string()).collect();let l:Vec<usize>=r[1..].chunk_by(|a,b|a[0]==b[0]).map(|c|c.len()).collect();
let t=std::fs::read_to_string(format!("../shared/{p}_truth.tsv")).unwrap_or_default().lines().skip(1).map(|l|{let v:Vec<usize>=l.split('\t').map(|g|names.iter().position(|n|n==g).unwrap()).collect();(v[0],v[1])}).filter(|e|e.0!=e.1).collect();
(Dataset::even_series(Profiles::from_fn(names,r.len()-1,|g,s|r[s+1][g+2].parse().unwrap()),&l),t)}
fn main(){let d=Config::default;let k=|n|Config{hidden:Hidden::Number(n),..d()};
if std::env::args().len()>1{let s=StateSpace{genes:10000,series:6,times:10,..Default::default()}.simulate(&Run::new(1)).unwrap();go("big",&s.data,&[],k(8));return}
for p in["reference/ebdbn/stable50","reference/ebdbn/stable100","data/tcell/tcell34","data/tcell/tcell10","data/arabidopsis/arth800"]{let(x,t)=read(p);go(p,&x,&t,k(7));go(" def",&x,&t,d());go(" 0",&x,&t,k(0));go(" r8",&x,&t,Config{restarts:8,tolerance:1e-8,..d()});}
let b=StateSpace::default;
for(n,s)in[("def",b()),("s1",StateSpace{strength:1.,..b()}),("s4",StateSpace{strength:4.,..b()}),("p0",StateSpace{persistence:0.,..b()}),("p95",StateSpace{persistence:0.95,..b()}),("fb",StateSpace{feedback:0.5,..b()}),("r1",StateSpace{regulators:1,..b()}),("r3",StateSpace{regulators:3,..b()}),("h0",StateSpace{hidden:0,..b()}),("miss",StateSpace{missing:0.1,..b()}),("noise",StateSpace{hidden:0,regulators:0,..b()})]{
let(mut a,mut z,mut it,mut h,mut sel)=(vec![],0.,vec![],vec![],0);for seed in 1..=10{let m=s.simulate(&Run::new(seed)).unwrap();let t:Vec<_>=m.edges.iter().map(|e|(e.0,e.1)).collect();let f=d().build().unwrap().fit(&m.data,&Run::new(1)).unwrap();a.push(ap(&f,&t));it.push(f.trace.len());sel+=f.edges.selected();h.push(f.trajectories.map_or(0,|t|t.mean.len()));z+=ap(&k(0).build().unwrap().fit(&m.data,&Run::new(1)).unwrap(),&t);}
println!("{n} mean {:.3} min {:.3} k0 {:.3} sel {} {it:?} {h:?}",a.iter().sum::<f64>()/10.,a.iter().fold(1f64,|x,y|x.min(*y)),z/10.,sel/10);}}
