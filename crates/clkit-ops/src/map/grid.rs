//! Lays the output and the inputs of a map on one grid of rows and columns.

use clkit::ArgList;

use super::input::{Form, Role};

/// Element (`row`, `column`) is at `offset + row * row_step + column * column_step`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub offset: i64,
    pub row_step: i64,
    pub column_step: i64,
}

/// The rows run along the output's memory, and are as long as the operands allow.
#[derive(Debug)]
pub(super) struct Grid {
    pub rows: usize,
    pub columns: usize,
    /// The output's place comes first.
    pub places: Vec<Place>,
}

impl Grid {
    /// The forms must fit in their buffers, and match each other.
    pub(super) fn new(output: Form, inputs: impl Iterator<Item = Form>) -> Self {
        let places = [output].into_iter().chain(inputs).map(Place::of).collect();
        let mut grid = match output {
            Form::Line { len, .. } => Self { rows: 1, columns: len, places },
            Form::Matrix(matrix) => {
                let grid = Self { rows: matrix.rows, columns: matrix.columns, places };
                let is_by_columns = matrix.columns == 1 || !matrix.is_row_major && matrix.rows > 1;
                if is_by_columns { grid.transposed() } else { grid }
            }
        };
        let has_no_gaps =
            |it: &Place| it.column_step.checked_mul(grid.columns as i64) == Some(it.row_step);
        if grid.rows == 1 || grid.places.iter().all(has_no_gaps) {
            (grid.rows, grid.columns) = (1, grid.rows * grid.columns);
            grid.places.iter_mut().for_each(|place| place.row_step = 0);
        }
        grid
    }

    fn transposed(mut self) -> Self {
        for Place { row_step, column_step, .. } in &mut self.places {
            std::mem::swap(row_step, column_step);
        }
        Self { rows: self.columns, columns: self.rows, ..self }
    }
}

impl Place {
    fn of(form: Form) -> Self {
        let (offset, (row_step, column_step)) = match form {
            Form::Line { role: Role::Scalar, offset, .. } => (offset, (0, 0)),
            Form::Line { role: Role::Column, offset, stride, .. } => (offset, (stride as i64, 0)),
            Form::Line { offset, stride, .. } => (offset, (0, stride as i64)),
            Form::Matrix(matrix) => {
                (matrix.offset, (matrix.strides().0 as i64, matrix.strides().1 as i64))
            }
        };
        Self { offset: offset as i64, row_step, column_step }
    }

    pub(super) fn push_to(self, arguments: &mut ArgList<'_>) {
        arguments.push(self.offset).push(self.row_step).push(self.column_step);
    }
}
