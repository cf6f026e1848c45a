package dev.loopbridge.spring.boot4;

import dev.loopbridge.spring.SliceContract;
import org.springframework.boot.webflux.test.autoconfigure.WebFluxTest;
import org.springframework.test.context.ContextConfiguration;

@WebFluxTest
@ContextConfiguration(classes = SliceContract.Application.class)
class SliceTest extends SliceContract {}
