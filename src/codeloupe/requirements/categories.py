"""Assigns a requirement's category from keywords in its text and its section's title."""

import re

from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.requirements.model import Category, without_labels
from codeloupe.requirements.patterns import any_of, either

SUPPLIER = either(
    r"(?:sub-?)?contractors? suppliers? vendors? offerors? bidders? tenderers? proposers? quoters? "
    r"consultants? service_providers? awardees? proponents? respondents? "
    r"(?-i:(?<=[Tt]he\s)Provider) (?:successful|selected|chosen|winning|awarded|appointed)"
    r"_(?:firm|company|agency|partner|provider)"
)

# Words for what the product is like. They count whoever the sentence is about.
_QUALITY_WORDS = {
    Category.SECURITY: r"secur(?:e|ely|ity) encrypt\w* cryptograph\w* (?:un)?authenticat\w+ "
    r"unauthori[sz]ed authori[sz]ation passwords? credentials? single_sign-on multi-?factor mfa "
    r"tls vulnerabilit\w+ penetration owasp malware firewalls? access_controls? role-based "
    r"audit_(?:logs?|trails?) hashe[sd] api_keys? tamper\S* privacy confidential\w* csrf xss "
    r"(?:personal|sensitive)_(?:data|information) breach(?:es)? rate[-\s]limit\w* least_privilege "
    r"protect(?:ing)?_(?:\w+_){0,2}(?:data|information)",
    Category.ACCESSIBILITY: r"accessibility wcag section_508 screen_readers? assistive "
    r"disabilit\w+ plain_language colou?r_contrast en_301_549",
    Category.PERFORMANCE: r"latency throughput response_times? milliseconds? \d+_?ms percentile "
    r"per_second concurrent(?:ly)? simultaneous_users scal(?:able|ability|ing) uptime elastic "
    r"[\d.]+%_availab\w+ availability_of_(?:at_least_)?\d+ high_availability peak_load "
    r"(?:load|respond)s?_(?:with)?in_(?:under_)?[\d.]+_seconds?",
    Category.OPERATIONS: r"back-?ups? backed_up disaster fail-?over monitoring hosted hosting "
    r"deploy(?:ed|ment|ments)? continuous_(?:integration|delivery) point_of_failure patching "
    r"(?:staging|production|development)_environments? infrastructure devops downtime outages?",
    Category.COMPLIANCE: r"compl(?:y|ies|iant|iance) regulations? statut\w+ legislation laws? gdpr "
    r"hipaa fedramp fisma nist fips pci iso(?:/iec)?_\d+ soc_2 privacy_act retention_schedule",
}
# Words for the deal and the work. A product may handle invoices or staff too, so these count only
# where the sentence is not about what the product or its user does.
_CONTRACT_WORDS = {
    Category.SUBMISSION: r"proposals? quot(?:es?|ations?) bids? tenders? submissions? offers "
    r"cover_(?:letter|page) page_limit past_performance staffing_plan inquiries technical_volume "
    r"considered_for_award",
    Category.STAFFING: r"personnel staffing employ(?:s|ees?)? apprentices? r[ée]sum[ée]s "
    r"(?:project|delivery|program|account)_managers? technical_lead years_of_experience ftes? "
    r"clearances? background_(?:checks?|investigations?) badges? team_members? development_team "
    r"labou?r_categor\w+ on-?site off-?site",
    Category.COMMERCIAL: r"pric(?:e|es|ing) invoic\w+ payments? costs? fees discounts? rates "
    r"insurance indemni\w+ liabilit\w+ liable warrant(?:y|ies|s) intellectual_property copyright "
    r"licen[sc]es? terminat\w+ period_of_performance contract_term option_(?:years?|periods?) "
    r"non-?disclosure conflicts?_of_interest subcontract\w* reimburs\w+ expenses property_of "
    r"end_of_the_contract public_domain certificates? penalt\w+ ownership advertising "
    r"(?:duration|term)_of_(?:this|the)_contract written_(?:permission|consent|approval) "
    r"obtain_(?:\w+_){0,2}(?:permission|consent) travel",
    Category.DELIVERY: r"train(?:s|ing)? workshops? meetings? sprints? agile scrum kick-?off "
    r"milestones? deliverables? (?:status|progress)_reports? project_(?:plan|management) "
    r"hand(?:s|ed)?_?over transition knowledge_transfer documentation user_research help_?desk "
    r"usability_testing round-the-clock_support technical_support backlog user_stories commission "
    r"development_process",
}
_SECTIONS = {
    Category.SUBMISSION: r"submissions? submittals? (?:instructions|notices)_to quotations? "
    r"how_to_(?:respond|apply|submit) your_(?:proposal|response|bid|quote) "
    r"(?:proposal|response|bid|tender)_(?:format|contents?|requirements|instructions|preparation) "
    r"(?:format|contents?|preparation)_of_(?:the_)?(?:proposal|response|bid|tender)s? "
    r"evaluation_(?:criteria|factors) basis_(?:of|for)_award",
    Category.STAFFING: r"staffing personnel qualifications",
    Category.COMMERCIAL: r"commercial pricing price invoices? insurance data_rights "
    r"terms_and_conditions period_of_performance non-disclosure",
    Category.DELIVERY: r"deliverables training transition project_management place_of_performance",
    Category.SECURITY: r"security privacy",
    Category.ACCESSIBILITY: r"accessibility 508",
    Category.PERFORMANCE: r"(?<!of\s)(?<!past\s)performance(?!\s(?:work|standards)) scalability",
    Category.OPERATIONS: r"operations hosting environments availability reliability",
    Category.COMPLIANCE: r"compliance regulatory",
}
_WORDS = {category: any_of(words) for category, words in (_CONTRACT_WORDS | _QUALITY_WORDS).items()}
_TITLES = {category: any_of(words) for category, words in _SECTIONS.items()}

_MODAL = r"(?:shall|must|should|will|may|is|are|agrees?|needs?)\b"
_ANY_MODAL = re.compile(rf"\b{_MODAL}")
_BY_SUPPLIER = re.compile(rf"\b{SUPPLIER}\b[^.;]{{0,80}}?\b{_MODAL}", re.I)
_BY_PRODUCT = re.compile(
    r"\b(?:system|platform|application|app|software|solution|service|api|portal|website|tool"
    rf"|library|server|module|users?|admin\w*)s? (?:{_MODAL}|can\b)",
    re.I,
)
_CAPABILITY = re.compile(r"\b(?<!not )be able to\b|^as .{1,80}\bI\b", re.I)
_ABOUT_PRODUCT = any_of(
    "systems? platforms? applications? apps? software solutions? apis? portals? (?:web)?sites? "
    "databases? interfaces? features? functionality modules? integrat\\w+ implement\\w* build "
    "develop migrat\\w+ users? tools? capabilit\\w+"
)
_ABOUT_THE_CONTRACT = re.compile(
    rf"\b(?:{SUPPLIER}|contract|task order|key personnel|years of experience|rf[pq]|government"
    r"|period of performance|technical volume|quotation)\b"
    rf"|^(?:\w+ ){{0,2}}(?:proposals?|quot(?:es?|ations?)|(?<!form )submissions?|personnel) "
    + _MODAL,
    re.I,
)
_SECTION_WEIGHT = 1.5
_REACH_OF_A_VERB = 90


def categorise(text: str, heading: str = "") -> Category:
    """When in doubt it is functional, so that it is traced and not set apart."""
    text, section = without_labels(text), section_category(heading)
    scores = {
        category: float(len({word.casefold() for word in words.findall(text)}))
        for category, words in _WORDS.items()
    }
    if (modal := _ANY_MODAL.search(text)) and not _WORDS[Category.SUBMISSION].search(
        text[: modal.end() + _REACH_OF_A_VERB]
    ):
        scores[Category.SUBMISSION] = 0.0  # it only mentions the offer in passing
    if section:
        scores[section] += _SECTION_WEIGHT
    if section is Category.SUBMISSION and not _BY_PRODUCT.search(text):
        return section
    by_supplier = _BY_SUPPLIER.search(text) and not _CAPABILITY.search(text)
    about_contract = _ABOUT_THE_CONTRACT.search(text) or (section and not section.code_can_meet)
    by_product = _BY_PRODUCT.search(text) or _CAPABILITY.search(text)
    is_quality = section is Category.DELIVERY and any(
        scores[quality] > 1 for quality in _QUALITY_WORDS
    )
    if not by_supplier and (by_product or is_quality or not about_contract):
        scores = {category: score for category, score in scores.items() if category.code_can_meet}
    best = max(scores, key=scores.__getitem__)
    if scores[best]:
        return best
    is_service = by_supplier and not _ABOUT_PRODUCT.search(text)
    return Category.DELIVERY if is_service else Category.FUNCTIONAL


def section_category(heading: str) -> Category | None:
    """Instructions to bidders cover all that is under them. Otherwise the nearest title counts."""
    titles = heading.split(HEADING_SEPARATOR)
    if any(map(_TITLES[Category.SUBMISSION].search, titles)):
        return Category.SUBMISSION
    named = (
        category
        for title in reversed(titles[-2:])
        for category, words in _TITLES.items()
        if words.search(title)
    )
    return next(named, None)
