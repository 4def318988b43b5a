package dev.freshet.engine.window;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Chapter;
import dev.freshet.engine.function.Signature;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.storage.type.ArrayType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/// The one declaration of each function that works only over a window, which feeds analysis,
/// execution and the manual.
public enum WindowFunction {
  CUME_DIST(
      "", "-> FLOAT64", "The share of the rows that are before this one or its peers.", "", "0.75"),
  DENSE_RANK("", "-> INT64", "The rank, with no gaps after peers.", "", "2"),
  FIRST_VALUE("x [IGNORE NULLS]", "ANY -> ANY", "The value in the frame's first row.", "x", "10"),
  LAG(
      "x [, offset [, default]]",
      "ANY, INT64?, ANY? -> ANY",
      "The value so many rows before, or one.",
      "x, 2",
      "10"),
  LAST_VALUE("x [IGNORE NULLS]", "ANY -> ANY", "The value in the frame's last row.", "x", "20"),
  LEAD(
      "x [, offset [, default]]",
      "ANY, INT64?, ANY? -> ANY",
      "The value so many rows after, or one.",
      "x, 2, 0",
      "0"),
  NTH_VALUE(
      "x, n [IGNORE NULLS]",
      "ANY, INT64 -> ANY",
      "The value in the frame's nth row.",
      "x, 2",
      "10"),
  NTILE(
      "buckets",
      "INT64 -> INT64",
      "The row's bucket, of so many that are as equal as can be.",
      "2",
      "2"),
  PERCENTILE_CONT(
      "x, share [RESPECT NULLS]",
      "FLOAT64|NUMERIC|BIGNUMERIC, FLOAT64|NUMERIC|BIGNUMERIC -> FLOAT64|NUMERIC|BIGNUMERIC",
      "The partition's percentile, interpolated.",
      "x, 0.5",
      "15.0"),
  PERCENTILE_DISC(
      "x, share [RESPECT NULLS]",
      "ORDERABLE, FLOAT64|NUMERIC|BIGNUMERIC -> ORDERABLE",
      "The partition's least value with that share of them at or below it.",
      "x, 0.5",
      "10"),
  PERCENT_RANK(
      "", "-> FLOAT64", "The share of the other rows that are before this one.", "", "2 / 3"),
  RANK("", "-> INT64", "One more than the number of rows before this one and its peers.", "", "3"),
  ROW_NUMBER("", "-> INT64", "The row's number, from 1.", "", "3");

  private final String parameters;
  private final String signature;
  private final String summary;
  private final String exampleArguments;
  private final String exampleResult;

  WindowFunction(
      String parameters,
      String signature,
      String summary,
      String exampleArguments,
      String exampleResult) {
    this.parameters = parameters;
    this.signature = signature;
    this.summary = summary;
    this.exampleArguments = exampleArguments;
    this.exampleResult = exampleResult;
  }

  public static Optional<WindowFunction> named(String name) {
    return Arrays.stream(values()).filter(it -> it.name().equalsIgnoreCase(name)).findAny();
  }

  /// Their section of the function reference.
  public static Chapter chapter() {
    return new Chapter(
        "Window functions", Arrays.stream(values()).map(WindowFunction::entry).toList());
  }

  public List<Signature> overloads() {
    return Signature.parse(signature);
  }

  public boolean takesFrame() {
    return this == FIRST_VALUE || this == LAST_VALUE || this == NTH_VALUE;
  }

  /// Whether its window has no ORDER BY, and is to be sorted by the first argument.
  public boolean isPercentile() {
    return this == PERCENTILE_CONT || this == PERCENTILE_DISC;
  }

  private Chapter.Entry entry() {
    return new Chapter.Entry(
        name() + "(" + parameters + ") OVER window",
        List.of(signature),
        summary,
        "%s(%s) OVER (%s) FROM UNNEST([10, 10, 20, 30]) AS x QUALIFY x = 20"
            .formatted(name(), exampleArguments, isPercentile() ? "" : "ORDER BY x"),
        exampleResult);
  }

  static PageFunction create(Site site) {
    Aggregation aggregation = site.call().aggregation();
    if (aggregation != null) {
      boolean keepsRows = AggregateFunctions.stateType(aggregation) instanceof ArrayType;
      return keepsRows || site.call().frame().coversPartition()
          ? new DirectAggregate(site)
          : new SlidingAggregate(site);
    }
    return switch (named(site.call().function()).orElseThrow()) {
      case CUME_DIST -> Numbering.cumulativeShare(site);
      case DENSE_RANK -> Numbering.denseRank(site);
      case FIRST_VALUE -> Navigation.nth(site, 1);
      case LAG -> Navigation.neighbour(site, -1);
      case LAST_VALUE -> Navigation.last(site);
      case LEAD -> Navigation.neighbour(site, 1);
      case NTH_VALUE -> Navigation.nth(site, site.number().longValue());
      case NTILE -> Numbering.ntile(site);
      case PERCENTILE_CONT -> new Percentile(site, true);
      case PERCENTILE_DISC -> new Percentile(site, false);
      case PERCENT_RANK -> Numbering.percentRank(site);
      case RANK -> Numbering.rank(site);
      case ROW_NUMBER -> Numbering.rowNumber(site);
    };
  }
}
