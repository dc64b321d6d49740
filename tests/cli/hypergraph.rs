//! `kerf hypergraph`: the partitioner on its own, on hMETIS files.

use crate::support::Project;

/// The odd vertices and the even ones are two clusters, and one net joins them.
const CLUSTERS: &str = "7 8\n1 3 5\n3 5 7\n1 7\n2 4 6\n4 6 8\n2 8\n7 8\n";

#[test]
fn two_clusters_part_at_the_one_net_between_them() {
    let project = Project::empty();
    project.write("clusters.hgr", CLUSTERS);
    for flags in ["", "--epsilon 0.05 --objective km1 --effort high --threads 2 --seed 7", "--objective cut"]
    {
        project.kerf(&format!("hypergraph clusters.hgr -k 2 --out parts {flags}")).exits(0);
        let parts = project.read("parts").replace('\n', "");
        assert!(parts == "01010101" || parts == "10101010", "{parts} with {flags:?}");
    }
}

#[test]
fn a_net_on_a_vertex_that_does_not_exist_is_bad_input() {
    let project = Project::empty();
    project.write("broken.hgr", "1 2\n1 3\n");
    project.kerf("hypergraph broken.hgr -k 2 --out parts").fails(2, &["broken.hgr"]);
}
