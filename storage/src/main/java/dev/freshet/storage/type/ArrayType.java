package dev.freshet.storage.type;

/// An ordered list of values. SQL has no array of arrays, but aggregate state may.
public record ArrayType(Type element) implements Type {
  @Override
  public String toString() {
    return "ARRAY<" + element + ">";
  }
}
