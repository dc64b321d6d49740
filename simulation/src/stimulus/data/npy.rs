//! NumPy's `.npy` files.

use std::io;

use half::f16;
use npyz::{AutoSerialize, DType, NpyFile, Order, TypeChar, WriteOptions, WriterBuilder};

use super::number::Number;
use super::{Data, Flaw, Form};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// The header of a plain array has two brackets. The library's parser is slow on many.
const MAX_BRACKETS: usize = 8;

pub(super) fn read(bytes: &[u8]) -> Result<Data, Flaw> {
    let damaged = |cause: io::Error| {
        Flaw::new(format!("it is no whole .npy file: {cause}"), "save it again with numpy.save")
    };
    let foreign = |what: &str| {
        Flaw::new(
            format!("it holds {what}, and not plain numbers"),
            "save an array of integers or floats, as `astype` makes one",
        )
    };
    let header = bytes.iter().skip(MAGIC.len() + 4).take_while(|&&byte| byte != b'\n');
    if bytes.starts_with(MAGIC) && header.filter(|byte| b"([{".contains(byte)).count() > MAX_BRACKETS {
        return Err(foreign("records"));
    }
    let file = NpyFile::new(bytes).map_err(damaged)?;
    let (shape, order) = (file.shape().to_vec(), file.order());
    let DType::Plain(element) = file.dtype() else { return Err(foreign("records")) };
    let count = shape.iter().try_fold(1u64, |count, &length| count.checked_mul(length));
    if count.is_none_or(|count| count > bytes.len() as u64) {
        return Err(damaged(io::Error::other("it is shorter than its shape says")));
    }
    let numbers = match (element.type_char(), element.size_field()) {
        (TypeChar::Bool, 1) => integers::<bool>(file),
        (TypeChar::Int, 1) => integers::<i8>(file),
        (TypeChar::Int, 2) => integers::<i16>(file),
        (TypeChar::Int, 4) => integers::<i32>(file),
        (TypeChar::Int, 8) => integers::<i64>(file),
        (TypeChar::Uint, 1) => integers::<u8>(file),
        (TypeChar::Uint, 2) => integers::<u16>(file),
        (TypeChar::Uint, 4) => integers::<u32>(file),
        (TypeChar::Uint, 8) => integers::<u64>(file),
        (TypeChar::Float, 2) => floats::<f16>(file),
        (TypeChar::Float, 4) => floats::<f32>(file),
        (TypeChar::Float, 8) => floats::<f64>(file),
        _ => return Err(foreign(&format!("elements of the type `{element}`"))),
    };
    let mut numbers = numbers.map_err(damaged)?;
    if order == Order::Fortran {
        numbers = (0..numbers.len()).map(|index| numbers[fortran_place(index, &shape)].clone()).collect();
    }
    let row = shape.iter().skip(1).product::<u64>().max(1) as usize;
    Ok(Data {
        row_ends: (row..=numbers.len()).step_by(row).collect(),
        numbers,
        form: Some(Form::Npy { shape }),
        float_width: (element.type_char() == TypeChar::Float).then(|| 8 * element.size_field() as usize),
        ..Data::default()
    })
}

fn integers<T: npyz::Deserialize + Into<i128>>(file: NpyFile<&[u8]>) -> io::Result<Vec<Number>> {
    Ok(file.into_vec::<T>()?.into_iter().map(|value| Number::Whole(value.into().into())).collect())
}

fn floats<T: npyz::Deserialize + Into<f64>>(file: NpyFile<&[u8]>) -> io::Result<Vec<Number>> {
    Ok(file.into_vec::<T>()?.into_iter().map(|value| Number::Real(value.into())).collect())
}

/// Where the element that has `index` in C's order stands in Fortran's.
fn fortran_place(mut index: usize, shape: &[u64]) -> usize {
    let mut place = 0;
    for length in shape.iter().rev().map(|&length| length as usize) {
        (place, index) = (place * length + index % length, index / length);
    }
    place
}

/// The file of an array with `shape`.
pub(crate) fn write<T: AutoSerialize>(shape: &[u64], elements: Vec<T>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = WriteOptions::<T>::new().default_dtype().shape(shape).writer(&mut bytes).begin_nd()?;
    writer.extend(elements)?;
    writer.finish()?;
    Ok(bytes)
}
