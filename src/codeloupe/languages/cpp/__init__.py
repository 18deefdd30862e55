"""C++."""

FILES = "*.cpp *.cc *.cxx *.c++ *.hpp *.hh *.hxx *.h++ *.ipp *.tpp *.inl *.cppm *.cu *.ino"
