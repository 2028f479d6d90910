mod floats;
mod shapes;
