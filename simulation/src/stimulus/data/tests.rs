use std::path::Path;

use kerf_constraints::{DataKeys, NumberType};

use super::number::Number;
use super::{Data, Target};

fn read(name: &str, bytes: &[u8], keys: DataKeys) -> Result<Vec<f64>, String> {
    read_for(Target { is_memory: name.starts_with("memory"), ..Target::default() }, name, bytes, keys)
}

fn read_for(target: Target, name: &str, bytes: &[u8], keys: DataKeys) -> Result<Vec<f64>, String> {
    let target = Target { name: "in_r", widths: &[32], ..target };
    let data = Data::parse(Path::new(name), bytes, &keys, target)
        .map_err(|flaw| flaw.in_file(Path::new(name)).to_string())?;
    Ok(data.numbers.iter().map(Number::to_f64).collect())
}

#[test]
fn files_as_people_save_them_give_their_numbers() {
    let cases: &[(&str, &str, &[f64])] = &[
        ("a.csv", "12,255,7\n128,255,100\n", &[12., 255., 7., 128., 255., 100.]),
        ("a.csv", "sep=,\n128,255\n200,010\n", &[128., 255., 200., 10.]),
        ("a.csv", "x0,x1\n3,5\n2,05\n", &[3., 5., 2., 5.]),
        ("a.csv", "3,5\n2,-25\n", &[3., 5., 2., -25.]),
        ("a.csv", "3,5\n2.5,25\n", &[3., 5., 2.5, 25.]),
        ("a.txt", "3, 5\n2, 25\n", &[3., 5., 2., 25.]),
        ("a.dec", "3,5\n2,25\n", &[3., 5., 2., 25.]),
        ("a.csv", "gain\n0,5\n-2\n1,25E-1\n", &[0.5, -2., 0.125]),
        ("a.txt", "sep=;\n0,5\n1,25\n", &[0.5, 1.25]),
        ("a.csv", "\"2,5\"\n\"1,25\"\n", &[2.5, 1.25]),
        ("a.CSV", "\u{feff}\"1\", 2,\r\n,,\r\n  \r\n3,\u{2212}4,\r\n", &[1., 2., 3., -4.]),
        ("a.csv", ",0\n0,12\n1,7\n", &[12., 7.]),
        ("a.csv", "Unnamed: 0,x\n0,12\n1,7\n", &[12., 7.]),
        ("a.csv", "label,in_r\ncat,12\ndog,7\n", &[12., 7.]),
        ("a.csv", "pixel 1,pixel 2\n5,6\n", &[5., 6.]),
        ("a.csv", "sep=;\n1,5;2,25\n", &[1.5, 2.25]),
        ("a.csv", "0\n1\n2\n3\n", &[0., 1., 2., 3.]),
        ("a.csv", "pixel value\n0.0\n6\n", &[0., 6.]),
        ("a.tsv", "1\t2.5\n3\t4e1\n", &[1., 2.5, 3., 40.]),
        ("a.txt", "# head\n0  -3 // note\n0x1f\t4 5 # more\n", &[0., -3., 31., 4., 5.]),
        ("a.txt", "1, 2, 3,\n4, 5, 6,\n7, 8, 9;\n", &[1., 2., 3., 4., 5., 6., 7., 8., 9.]),
        ("tb_data/in.dat", "1 0 1 \n0 1 0 \n", &[1., 0., 1., 0., 1., 0.]),
        ("a.mem", "@0000 1f /* a\nb */ 0_2 // c\n@2 A\n", &[31., 2., 10.]),
        ("memory.hex", "@2 7 @0 5\n", &[5., 0., 7.]),
        ("a.memb", "101 1_1\n", &[5., 3.]),
    ];
    for &(name, text, numbers) in cases {
        assert_eq!(read(name, text.as_bytes(), DataKeys::default()).as_deref(), Ok(numbers), "{text:?}");
    }
}

#[test]
fn what_is_ambiguous_or_damaged_is_refused_with_its_cause() {
    for (name, text, cause) in [
        ("a.csv", "1,2\n\n12,#N/A\n", "a.csv:3: `#N/A` is not"),
        ("a.csv", "12\n#DIV/0!\n3\n", "a.csv:2: `#DIV/0!`"),
        ("a.csv", "12,,15\n", "a cell is empty"),
        ("a.csv", "1,2,3\n4,5,\n", "a.csv:2: a cell is empty"),
        ("a.csv", "x\n1\n\"\"\n3\n", "a.csv:3: a cell is empty"),
        ("a.csv", "n/a\n1\n", "`n/a` is not"),
        ("a.csv", "about 12\n1\n", "`about 12` is not"),
        ("a.csv", "0.0,1.0,2.0\n5.5,9.5,7.5\n", "pandas gives its columns"),
        ("a.csv", "0,1,2\n5,9,7\n", "pandas gives its columns"),
        ("a.csv", "0\n12\n7\n", "pandas gives its columns"),
        ("a.csv", "0,12\n1,-7\n2,5\n", "pandas gives its rows"),
        ("a.csv", "id,x,y\n1,2,3\n", "which of the columns"),
        ("a.csv", "Report\n\n1,2\n", "the header on line 1"),
        ("a.csv", "12\n1,234\n", "one number or several"),
        ("a.csv", "1,5\n2\n", "one number or several"),
        ("a.csv", "1,5\n2,05\n", "a.csv:1: `1,5` could be one number with a decimal comma, or two"),
        ("a.txt", "# gains\n0,5\r\n1,25\r\n", "a.txt:2: `0,5` could be one number with a decimal comma"),
        ("a.csv", "-0,5;\n1,5E-03;\n", "decimal comma"),
        ("a.csv", "1.234,5\n7,25\n", "decimal comma"),
        ("a.csv", "gain\n1,234\n", "thousands separator"),
        ("a.csv", "\"1,234\",5\n", "thousands separator"),
        ("a.csv", "1.000;5\n", "thousands separator"),
        ("a.csv", "1 234,5;6\n", "is not a decimal number"),
        ("a.txt", "ff\n10\n", "`ff` is not"),
        ("rom.dat", "10\n1e5\n", "does not say how"),
        ("a.hex", "1\n@5\n2\n", "a.hex:2: `@5` is not the address of the next word"),
        ("memory.hex", "@ffffffffff 1", "at most"),
        ("a.hex", "1 /* 2\n", "has no end"),
        ("a.hex", "1x\n", "`1x` is not"),
        ("a.npy", "1,2\n", "no whole .npy file"),
    ] {
        let error = read(name, text.as_bytes(), DataKeys::default()).expect_err(text);
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn keys_settle_what_is_ambiguous() {
    let with_header =
        |header| read("a.csv", b"0,1\n5,-9\n", DataKeys { header: Some(header), ..DataKeys::default() });
    assert_eq!([with_header(true), with_header(false)], [Ok(vec![5., -9.]), Ok(vec![0., 1., 5., -9.])]);
    let columns = ["Y".to_owned(), "x*".to_owned()];
    let keys = DataKeys { columns: &columns, ..DataKeys::default() };
    assert_eq!(read("a.csv", b"id,x1,x2,y\nseven,1,2,3\n", keys), Ok(vec![3., 1., 2.]));
}

#[test]
fn a_comma_on_each_line_parts_two_numbers_only_if_the_port_or_the_user_says_so() {
    let (plain, none) = (Target::default(), DataKeys::default());
    let [whole, float] = ["int16", "float32"].map(NumberType::parse).map(|kind| Some(kind.unwrap()));
    let columns = ["0".to_owned(), "1".to_owned()];
    let pairs = |target, keys| read_for(target, "a.csv", b"3,5\n2,25\n", keys);
    for (target, keys) in [
        (plain, DataKeys { lanes: Some(2), ..none }),
        (plain, DataKeys { kind: whole, ..none }),
        (plain, DataKeys { columns: &columns, ..none }),
        (Target { stated: whole, ..plain }, none),
        (Target { has_frames_of_two: true, ..plain }, none),
    ] {
        assert_eq!(pairs(target, keys), Ok(vec![3., 5., 2., 25.]));
    }
    for (target, keys) in [
        (plain, DataKeys { header: Some(false), ..none }),
        (plain, DataKeys { columns: &columns[..1], ..none }),
        (Target { stated: whole, ..plain }, DataKeys { kind: float, ..none }),
        (Target { stated: float, ..plain }, none),
    ] {
        assert!(pairs(target, keys).unwrap_err().contains("decimal comma"));
    }
    assert!(read("a.csv", b"3,0\n2,0\n", DataKeys { kind: whole, ..none }).is_err());
    assert_eq!(read("a.csv", b"0\n3,5\n", DataKeys { header: Some(true), ..none }), Ok(vec![3.5]));
}

#[test]
fn no_part_of_an_array_is_read_as_if_it_were_whole() {
    let bytes = super::npy::write(&[2, 2], vec![1i64, 2, 3, 4]).unwrap();
    assert_eq!(read("a.npy", &bytes, DataKeys::default()), Ok(vec![1., 2., 3., 4.]));
    assert!((0..bytes.len()).all(|length| read("a.npy", &bytes[..length], DataKeys::default()).is_err()));
}

#[test]
fn fixed_point_rounds_and_saturates_as_its_type_says() {
    let cast = |value: f64, name: &str| {
        let kind = NumberType::parse(name).unwrap();
        Number::Real(value).encode(kind).map(|word| Number::decode(&word, kind).to_f64()).ok()
    };
    for (mode, up, down) in [
        ("AP_RND", 1.5, -1.0),
        ("AP_RND_ZERO", 1.0, -1.0),
        ("AP_RND_MIN_INF", 1.0, -1.5),
        ("AP_RND_INF", 1.5, -1.5),
        ("AP_RND_CONV", 1.0, -1.0),
        ("AP_TRN", 1.0, -1.5),
        ("AP_TRN_ZERO", 1.0, -1.0),
    ] {
        let name = format!("ap_fixed<3, 2, {mode}, AP_SAT>");
        assert_eq!([cast(1.25, &name), cast(-1.25, &name)], [Some(up), Some(down)], "{mode}");
    }
    for (name, high, low) in [
        ("ap_fixed<4,4,AP_RND,AP_SAT>", Some(7.0), Some(-8.0)),
        ("ap_ufixed<4,4,AP_RND,AP_SAT>", Some(15.0), Some(0.0)),
        ("ap_fixed<4,4,AP_RND,AP_SAT_SYM>", Some(7.0), Some(-7.0)),
        ("ap_fixed<4,4,AP_RND,AP_SAT_ZERO>", Some(0.0), Some(0.0)),
        ("ap_fixed<4,4>", None, None),
        ("uint5", Some(19.0), None),
    ] {
        assert_eq!([cast(19.0, name), cast(-19.0, name)], [high, low], "{name}");
    }
}
