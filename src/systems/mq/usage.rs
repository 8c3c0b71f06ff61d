impl crate::broker::usage::Usage for super::Mq {}
