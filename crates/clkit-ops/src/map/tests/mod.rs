mod layouts;
mod meaning;
mod mistakes;
