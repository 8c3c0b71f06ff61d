impl crate::broker::plan::Plans for super::Mq {}
