/// Reads users' files from the store into vectors.
///
/// A CSV file is read in steps: [CsvSample] finds its dialect, [CsvHead] its header, [CsvCutter]
/// cuts it into parts, [CsvSurvey] settles how each column is spelled, and a [CsvPartReader] turns
/// one part into batches. [CsvPlanner] runs all but the last, which is the shards' work. JSON Lines
/// has [JsonPlanner] and [JsonPartReader]; Parquet and Avro have packages of their own.
@NullMarked
package dev.freshet.storage.format;

import org.jspecify.annotations.NullMarked;
