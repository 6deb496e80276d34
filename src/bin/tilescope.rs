use tilescope::{cost::*,scenario::*,program::*};
fn main(){ for l in std::io::stdin().lines(){ let s=Scenario::parse(&l.unwrap()).unwrap(); let p=tilescope::plan::plan(&s).unwrap(); let c=Cost::of(&p);
 print!("{} worst {} :",c.cycles().0,c.footprint.worst.bytes.0); for (st,k) in p.steps.iter().zip(&c.steps){ let v=st.action.vertices_on(k.slowest); let cp=p.target.each_tile().map(|t|k.traffic.copied(t).0).max().unwrap();
 match &st.action{Action::Exchange(_)=>print!(" X{}(code {})",k.cycles().0,p.target.each_tile().map(|t|k.traffic.code(t).0).max().unwrap()),_=>print!(" C{}({}x{},cp{})",k.cycles().0-200,v.len(),v.first().map_or("",|v|v.kind.name()),cp)} } println!();}}
