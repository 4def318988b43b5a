package dev.freshet.server.api.grpc;

import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.protobuf.ByteString;
import dev.freshet.server.api.grpc.rows.ArrowEncoder;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.avro.AvroRows;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.Batch;
import java.util.List;

/// The format in which a session sends its schema and its rows.
sealed interface ReadEncoding {
  static ReadEncoding of(ReadStreamName.Contents session, List<Field> fields) {
    return switch (session.format()) {
      case ARROW -> new Arrow(new ArrowEncoder(fields, session.compression()));
      case AVRO, DATA_FORMAT_UNSPECIFIED -> new Avro(new AvroRows("__root__", fields, true));
      case UNRECOGNIZED -> throw FreshetException.invalid("The data format must be ARROW or AVRO");
    };
  }

  void describe(ReadSession.Builder session);

  void describe(ReadRowsResponse.Builder first);

  ReadRowsResponse.Builder encode(Batch rows);

  /// Bare record batches.
  record Arrow(ArrowEncoder encoder) implements ReadEncoding {
    @Override
    public void describe(ReadSession.Builder session) {
      session
          .setDataFormat(DataFormat.ARROW)
          .getArrowSchemaBuilder()
          .setSerializedSchema(encoder.schema());
    }

    @Override
    public void describe(ReadRowsResponse.Builder first) {
      first.getArrowSchemaBuilder().setSerializedSchema(encoder.schema());
    }

    @Override
    public ReadRowsResponse.Builder encode(Batch rows) {
      var response = ReadRowsResponse.newBuilder();
      response.getArrowRecordBatchBuilder().setSerializedRecordBatch(encoder.encode(rows));
      return response;
    }
  }

  /// Rows end to end, with no container.
  record Avro(AvroRows encoder) implements ReadEncoding {
    @Override
    public void describe(ReadSession.Builder session) {
      session.setDataFormat(DataFormat.AVRO).getAvroSchemaBuilder().setSchema(encoder.schemaJson());
    }

    @Override
    public void describe(ReadRowsResponse.Builder first) {
      first.getAvroSchemaBuilder().setSchema(encoder.schemaJson());
    }

    @Override
    public ReadRowsResponse.Builder encode(Batch rows) {
      var response = ReadRowsResponse.newBuilder();
      response
          .getAvroRowsBuilder()
          .setSerializedBinaryRows(ByteString.copyFrom(encoder.encode(rows)));
      return response;
    }
  }
}
