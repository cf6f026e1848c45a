package dev.loopbridge.spring.boot4;

import dev.loopbridge.spring.DataSliceContract;
import org.springframework.boot.data.r2dbc.test.autoconfigure.DataR2dbcTest;
import org.springframework.test.context.ContextConfiguration;

@DataR2dbcTest
@ContextConfiguration(classes = DataSliceContract.Application.class)
class DataSliceTest extends DataSliceContract {}
