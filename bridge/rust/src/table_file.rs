//! Writes Parquet without pyarrow, whose loading is a tenth of a short run.

use std::{fs::File, io, path::PathBuf, sync::Arc};

use numpy::PyReadonlyArray1;
use parquet::{
    basic::{Compression, LogicalType, Repetition, Type as Physical, ZstdLevel},
    data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int64Type},
    errors::ParquetError,
    file::{
        metadata::KeyValue,
        properties::WriterProperties,
        writer::{SerializedColumnWriter, SerializedFileWriter},
    },
    schema::types::Type,
};
use pyo3::{
    exceptions::{PyOSError, PyValueError},
    prelude::*,
};

/// A column's cells, without the empty ones.
#[derive(FromPyObject)]
enum Values<'py> {
    Integers(PyReadonlyArray1<'py, i64>),
    Floats(PyReadonlyArray1<'py, f64>),
    Flags(PyReadonlyArray1<'py, bool>),
    /// The distinct texts, and each cell's place among them.
    Texts(Vec<Vec<u8>>, PyReadonlyArray1<'py, i64>),
}

/// None once it is closed.
#[pyclass]
pub struct TableFile(Option<SerializedFileWriter<File>>);

#[pymethods]
impl TableFile {
    #[new]
    fn new(
        path: PathBuf,
        columns: Vec<(String, String)>,
        metadata: Vec<(String, String)>,
    ) -> PyResult<Self> {
        let metadata = (metadata.into_iter()).map(|(key, value)| KeyValue::new(key, value));
        // Trying a dictionary on each column of numbers would be most of the time spent writing.
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_dictionary_enabled(false)
            .set_key_value_metadata(Some(metadata.collect()));
        let mut fields = Vec::new();
        for (name, kind) in &columns {
            fields.push(Arc::new(field(name, kind).map_err(raised)?));
            let path = name.as_str().into();
            properties = properties.set_column_dictionary_enabled(path, kind == "str");
        }
        let schema = Type::group_type_builder("schema").with_fields(fields);
        let (schema, file) = (schema.build().map_err(raised)?, File::create(path));
        let writer = SerializedFileWriter::new(
            file.map_err(os_error)?,
            schema.into(),
            properties.build().into(),
        );
        Ok(Self(Some(writer.map_err(raised)?)))
    }

    fn write_group(&mut self, columns: Vec<(Values, PyReadonlyArray1<i16>)>) -> PyResult<()> {
        let writer = self.0.as_mut();
        let writer = writer.ok_or_else(|| PyValueError::new_err("the file is closed"))?;
        let mut group = writer.next_row_group().map_err(raised)?;
        for (values, present) in &columns {
            let column = group.next_column().map_err(raised)?;
            let column = column.ok_or_else(|| PyValueError::new_err("too many columns"))?;
            let present = present.as_slice()?;
            match values {
                Values::Integers(all) => write::<Int64Type>(column, all.as_slice()?, present),
                Values::Floats(all) => write::<DoubleType>(column, all.as_slice()?, present),
                Values::Flags(all) => write::<BoolType>(column, all.as_slice()?, present),
                Values::Texts(texts, codes) => {
                    let texts: Vec<_> = texts.iter().cloned().map(ByteArray::from).collect();
                    let codes = codes.as_slice()?.iter();
                    let all: Vec<_> = codes.map(|&code| texts[code as usize].clone()).collect();
                    write::<ByteArrayType>(column, &all, present)
                }
            }
            .map_err(raised)?;
        }
        group.close().map(drop).map_err(raised)
    }

    fn close(&mut self) -> PyResult<()> {
        let closed = self.0.take().map(SerializedFileWriter::close);
        closed.transpose().map(drop).map_err(raised)
    }
}

/// `kind` names a Python type.
fn field(name: &str, kind: &str) -> Result<Type, ParquetError> {
    let (physical, logical) = match kind {
        "int" => (Physical::INT64, None),
        "float" => (Physical::DOUBLE, None),
        "bool" => (Physical::BOOLEAN, None),
        "str" => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        _ => return Err(ParquetError::General(format!("no column holds {kind}"))),
    };
    Type::primitive_type_builder(name, physical)
        .with_logical_type(logical)
        .with_repetition(Repetition::OPTIONAL)
        .build()
}

fn write<T: DataType>(
    mut column: SerializedColumnWriter,
    values: &[T::T],
    present: &[i16],
) -> Result<(), ParquetError> {
    column
        .typed::<T>()
        .write_batch(values, Some(present), None)?;
    column.close()
}

fn raised(error: ParquetError) -> PyErr {
    match error {
        ParquetError::External(cause) => match cause.downcast::<io::Error>() {
            Ok(cause) => os_error(*cause),
            Err(cause) => PyValueError::new_err(cause.to_string()),
        },
        other => PyValueError::new_err(other.to_string()),
    }
}

/// With its `errno`, by which a sweep knows a full disk. PyO3's own conversion drops that.
fn os_error(error: io::Error) -> PyErr {
    match error.raw_os_error() {
        Some(number) => PyOSError::new_err((number, error.to_string())),
        None => error.into(),
    }
}
